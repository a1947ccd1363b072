package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Starting a timeout of a minute around work that ends at once, and cancelling it. */
@OperationsPerInvocation(Timeouts.COUNT)
public class Timeouts extends Row {
    static final int COUNT = 100_000;

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Benchmark
    @Goal("Start and cancel a timeout")
    public long weft() {
        return expect(COUNT, Weft.call(() -> {
            long[] finished = {0};
            for (int n = 0; n < COUNT; n++) {
                Weft.timeout(MINUTE, () -> {
                    finished[0]++;
                });
            }
            return finished[0];
        }));
    }

    @Benchmark
    public long kotlin() {
        return expect(COUNT, KotlinTasks.timeouts(COUNT));
    }

    @Benchmark
    @OnVirtualThreads
    public void scheduledInterrupt() throws Exception {
        try (var timer = new ScheduledThreadPoolExecutor(1)) {
            timer.setRemoveOnCancelPolicy(true);
            VirtualThreads.runAll(1, () -> {
                for (int n = 0; n < COUNT; n++) {
                    timer.schedule(Thread.currentThread()::interrupt, 1, TimeUnit.MINUTES)
                            .cancel(false);
                }
            });
        }
    }
}
