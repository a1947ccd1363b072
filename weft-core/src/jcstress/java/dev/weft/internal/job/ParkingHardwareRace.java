package dev.weft.internal.job;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.L_Result;

/** Suspend against resume against cancel: all three at once, which needs three cores, and each pair. */
public final class ParkingHardwareRace {
    private ParkingHardwareRace() {}

    @JCStressTest
    @Outcome(id = {"resumed", "cancelled"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class AllThree {
        private final ParkingRace race = new ParkingRace();

        @Actor
        public void suspend() {
            race.suspend();
        }

        @Actor
        public void resume() {
            race.deliver();
        }

        @Actor
        public void cancel() {
            race.cancel();
        }

        @Arbiter
        public void check(L_Result result) {
            result.r1 = race.ending();
        }
    }

    @JCStressTest
    @Outcome(id = "resumed", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SuspendAndResume {
        private final ParkingRace race = new ParkingRace();

        @Actor
        public void suspend() {
            race.suspend();
        }

        @Actor
        public void resume() {
            race.deliver();
        }

        @Arbiter
        public void check(L_Result result) {
            result.r1 = race.ending();
        }
    }

    @JCStressTest
    @Outcome(id = "cancelled", expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class SuspendAndCancel {
        private final ParkingRace race = new ParkingRace();

        @Actor
        public void suspend() {
            race.suspend();
        }

        @Actor
        public void cancel() {
            race.cancel();
        }

        @Arbiter
        public void check(L_Result result) {
            result.r1 = race.ending();
        }
    }

    @JCStressTest
    @Outcome(id = {"resumed", "cancelled"}, expect = ACCEPTABLE)
    @Outcome(expect = FORBIDDEN)
    @State
    public static class ResumeAndCancel {
        private final ParkingRace race = new ParkingRace();

        @Actor
        public void suspendThenCancel() {
            race.suspend();
            race.cancel();
        }

        @Actor
        public void resume() {
            race.deliver();
        }

        @Arbiter
        public void check(L_Result result) {
            result.r1 = race.ending();
        }
    }
}
