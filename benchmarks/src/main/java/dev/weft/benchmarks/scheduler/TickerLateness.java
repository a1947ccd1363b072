package dev.weft.benchmarks.scheduler;

import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * How late a task that sleeps for 1 ms wakes, while other tasks hold every worker. Every 25 ticks, new such tasks
 * take the workers again.
 */
public class TickerLateness extends Row {
    private static final int TICKS = 200;
    private static final int TICKS_PER_WAVE = 25;
    private static final Duration PERIOD = Duration.ofMillis(1);

    /** Reports the 99th percentile over an iteration. */
    @State(org.openjdk.jmh.annotations.Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Lateness {
        private final List<Long> samples = new ArrayList<>();

        @Setup(Level.Iteration)
        public void clear() {
            samples.clear();
        }

        public long p99Nanos() {
            Collections.sort(samples);
            return samples.isEmpty() ? 0 : samples.get(samples.size() * 99 / 100);
        }
    }

    private interface Hold {
        void until(CountDownLatch released) throws InterruptedException;
    }

    @Benchmark
    @Goal(value = "A 1 ms ticker while every worker is blocked, p99 lateness", atMost = 25_000_000)
    public void blocked(Lateness lateness) {
        tick(lateness, CountDownLatch::await);
    }

    @Benchmark
    @Goal(value = "A 1 ms ticker while every worker spins, p99 lateness", atMost = 25_000_000)
    public void spinning(Lateness lateness) {
        tick(lateness, released -> {
            while (released.getCount() > 0) {
                Thread.onSpinWait();
            }
        });
    }

    private static void tick(Lateness lateness, Hold hold) {
        Weft.run(scope -> {
            for (int wave = 0; wave < TICKS / TICKS_PER_WAVE; wave++) {
                var released = new CountDownLatch(1);
                for (int n = Runtime.getRuntime().availableProcessors(); n > 0; n--) {
                    scope.launch(() -> hold.until(released));
                }
                for (int n = 0; n < TICKS_PER_WAVE; n++) {
                    long due = System.nanoTime() + PERIOD.toNanos();
                    Weft.sleep(PERIOD);
                    lateness.samples.add(System.nanoTime() - due);
                }
                released.countDown();
            }
        });
    }
}
