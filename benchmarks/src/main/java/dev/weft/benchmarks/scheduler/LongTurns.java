package dev.weft.benchmarks.scheduler;

import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import java.util.Collections;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Tasks that each compute for about 20 ms, so that the scheduler takes their workers for stuck. The peer is a thread for
 * each core, which nothing interrupts.
 */
@OperationsPerInvocation(LongTurns.TASKS)
public class LongTurns extends Row {
    static final int TASKS = 100;

    private static final long TOKENS = 10_000_000;

    @Benchmark
    @Goal(value = "Tasks that compute for 20 ms each, against a fixed pool", times = 0.95)
    public void weft() {
        Weft.run(scope -> {
            for (int n = 0; n < TASKS; n++) {
                scope.launch(() -> Blackhole.consumeCPU(TOKENS));
            }
        });
    }

    @Benchmark
    public void fixedPool() throws InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        pool.invokeAll(Collections.nCopies(TASKS, Executors.callable(() -> Blackhole.consumeCPU(TOKENS))));
        pool.shutdown();
    }
}
