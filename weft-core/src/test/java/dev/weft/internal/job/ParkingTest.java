package dev.weft.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ParkingTest {
    @Test
    void theResumeOfAWaitThatWasAbandonedTooLateDoesNotEndTheNext() throws InterruptedException {
        var job = new ParkingRace();
        var partner = new Thread(job::resume);
        job.beginWait(new Wait<Void>() {
            @Override
            protected boolean abandon() {
                partner.start();
                return true;
            }

            @Override
            protected Void result() {
                throw new AssertionError("It was abandoned");
            }

            @Override
            public String toString() {
                return "a wait that is being served";
            }
        });

        job.abandonSuspension();
        partner.join();
        job.suspend();

        assertThat(job.isParked()).isTrue();
        job.deliver();
        assertThat(job.ending()).isEqualTo("resumed");
    }
}
