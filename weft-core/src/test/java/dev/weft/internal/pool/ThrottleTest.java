package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private static final long TICK_NANOS = 1_000_000;

    private final Throttle throttle = new Throttle(4);

    private static int contended(int workers) {
        return 16_000 / (workers + 1);
    }

    private static int scaling(int workers) {
        return 5_000 * workers;
    }

    /** Runs work whose turns in each tick depend on the limit. Returns the share of ticks that had the given limit. */
    private double shareAt(int limit, int ticks, IntUnaryOperator turnsByWorkers) {
        int matches = 0;
        for (int i = 0; i < ticks; i++) {
            int workers = throttle.limit();
            matches += workers == limit ? 1 : 0;
            int turns = turnsByWorkers.applyAsInt(workers);
            throttle.observe(turns, turns / workers, TICK_NANOS);
        }
        return (double) matches / ticks;
    }

    @Test
    void workThatScalesKeepsEveryWorker() {
        assertThat(shareAt(4, 5_000, ThrottleTest::scaling)).isGreaterThan(0.98);
    }

    @Test
    void contendedWorkMovesToOneWorkerAndBack() {
        assertThat(shareAt(1, 5_000, ThrottleTest::contended)).isGreaterThan(0.97);
        assertThat(shareAt(4, 5_000, ThrottleTest::scaling)).isGreaterThan(0.9);
    }

    @Test
    void smallGainTakesNoWorkerAway() {
        assertThat(shareAt(4, 5_000, workers -> workers == 4 ? 10_000 : 11_000)).isGreaterThan(0.98);
    }

    @Test
    void longTurnsAreNeverTried() {
        assertThat(shareAt(4, 5_000, workers -> 300 / workers)).isEqualTo(1);
    }

    @Test
    void longTurnLiftsTheLimitWithinTwoTicks() {
        shareAt(1, 100, ThrottleTest::contended);
        assertThat(throttle.limit()).isLessThan(4);
        shareAt(4, 2, workers -> 0);
        assertThat(throttle.limit()).isEqualTo(4);
    }
}
