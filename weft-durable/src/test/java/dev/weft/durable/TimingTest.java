package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import dev.weft.test.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Delays, schedules, rates, fair shares, timeouts and retention, on a simulated clock that starts at midnight. */
class TimingTest {
    private final Flows flows = new Flows();

    @TempDir
    Path folder;

    private Engine open(Engine.Options options) {
        Engine engine = flows.registeredOn(Engine.sqlite(folder.resolve("runs.db"), flows.snapshots, options));
        engine.register("clock", TimingTest::clock);
        engine.registerDo("grind", TimingTest::grind);
        return engine;
    }

    /** Returns the second at which it began, after resting for so many. */
    @Durable
    @Suspends
    static long clock(Run run, int restSeconds) {
        long began = run.step("look", key -> Simulation.elapsed().toSeconds());
        run.sleep("rest", Duration.ofSeconds(restSeconds));
        return began;
    }

    /** Takes steps for a hundred seconds, and never waits between them. */
    @Durable
    @Suspends
    static void grind(Run run, Duration timeout) {
        for (int i = 0; i < 10; i++) {
            run.stepDo("work", StepOptions.DEFAULT.withTimeout(timeout), key -> Weft.sleep(Duration.ofSeconds(10)));
        }
    }

    @Suspends
    private static List<String> ticks(Engine engine) {
        return engine.list().stream()
                .map(run -> run.id().replaceAll("tick@2000-01-01T(.....):00Z", "$1"))
                .toList();
    }

    @Test
    void aDelayedRunWaitsThroughSignalsAndRestarts() {
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.start("clock", "a", 0, Duration.ofHours(2));
                engine.start("saga", "b", Duration.ZERO, Duration.ofHours(2));
                engine.signal("a", "early", 1);
                engine.cancel("b");
                Weft.sleep(Duration.ofHours(1));
                assertThat(engine.list()).map(RunInfo::status).containsExactly(Status.WAITING, Status.CANCELLED);
            }
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                assertThat(engine.<Long>result("a")).isEqualTo(7_200);
            }
        });
        assertThat(flows.events).isEmpty();
    }

    @Test
    void recentMissedTicksAreCaughtUpWithAndOtherwiseOnlyTheLatest() {
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.schedule("tick", "*/4 * * * *", ZoneOffset.UTC, "clock", 600);
                Weft.sleep(Duration.ofMinutes(9));
            }
            Weft.sleep(Duration.ofMinutes(52));
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.schedule("tick", "*/4 * * * *", ZoneOffset.UTC, "clock", 600);
                Weft.sleep(Duration.ofSeconds(1));
                assertThat(ticks(engine)).containsExactly("00:04", "00:08", "00:52", "00:56", "01:00");
                engine.schedule("tick", "0 * * * *", ZoneId.of("Asia/Kolkata"), "clock", 0);
            }
            Weft.sleep(Duration.ofHours(5));
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                Weft.sleep(Duration.ofSeconds(1));
                assertThat(engine.schedules().get(0).nextTick()).isEqualTo("2000-01-01T06:30:00Z");
                assertThat(engine.unschedule("tick")).isTrue();
                Weft.sleep(Duration.ofHours(5));
                assertThat(ticks(engine)).endsWith("01:00", "05:30");
                assertThat(engine.unschedule("tick")).isFalse();
            }
        });
    }

    @Test
    void aScheduleCanSkipTheTicksThatOverlap() {
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.schedule(
                        "tick",
                        "* * * * *",
                        ZoneOffset.UTC,
                        "clock",
                        150,
                        ScheduleInfo.Options.DEFAULT.skippingOverlap());
                Weft.sleep(Duration.ofSeconds(500));
                assertThat(ticks(engine)).containsExactly("00:01", "00:04", "00:07");
            }
        });
    }

    @Test
    void aRateCountsStartsAndNotResumptions() {
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.limit("clock", Limits.NONE.withRate(2, Duration.ofMinutes(1)));
                engine.start("clock", "0", 1);
                Weft.sleep(Duration.ofSeconds(40));
                List<Long> began = new ArrayList<>();
                for (int i = 1; i < 5; i++) {
                    engine.start("clock", "" + i, 1);
                }
                for (int i = 0; i < 5; i++) {
                    began.add(engine.<Long>result("" + i));
                }
                assertThat(began).containsExactly(0L, 40L, 60L, 100L, 120L);
                assertThat(Simulation.elapsed()).hasSeconds(121);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aBusyWorkflowMakesRoomForAnother(int places) {
        Simulation.run(1, scope -> {
            try (Engine engine = open(new Engine.Options(places, Duration.ofSeconds(30)))) {
                for (int i = 0; i < 2 * places; i++) {
                    engine.start("grind", "busy " + i, Duration.ofHours(1));
                }
                Weft.sleep(Duration.ofSeconds(5));
                engine.start("clock", "a", 0);
                assertThat(engine.<Long>result("a")).isEqualTo(10);
                assertThat(Simulation.elapsed()).isLessThanOrEqualTo(Duration.ofSeconds(20));
            }
        });
    }

    @Test
    void aTimeoutFollowsTheSimulatedClock() {
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT)) {
                engine.start("grind", "a", Duration.ofSeconds(3));
                Weft.sleep(Duration.ofSeconds(4));
                assertThat(engine.find("a").orElseThrow().error()).contains("Timed out after PT3S");
            }
        });
    }

    @Test
    void retentionPurgesWhatHasBeenDoneForLongEnough() {
        flows.failures.set(9);
        Simulation.run(1, scope -> {
            try (Engine engine = open(Engine.Options.DEFAULT.withRetention(Duration.ofHours(10)))) {
                engine.start("clock", "early", 0);
                engine.start("clock", "late", 3 * 3_600);
                engine.start("flaky", "failed", Duration.ZERO);
                Weft.sleep(Duration.ofHours(9));
                assertThat(engine.list()).hasSize(3);
                Weft.sleep(Duration.ofHours(3));
                assertThat(engine.list()).map(RunInfo::id).containsExactly("failed", "late");
            }
        });
    }
}
