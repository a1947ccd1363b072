package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.TearDown;

/** A plain thread has a pool run a small body, and waits for the result. */
public class CallFromThread extends EverydayRow {
    private final ExecutorService fixed = Executors.newFixedThreadPool(2);
    private final ForkJoinPool forkJoin = new ForkJoinPool();
    private int input;

    @TearDown
    public void shutDown() {
        fixed.shutdown();
        forkJoin.shutdown();
    }

    @Benchmark
    @Goal("`Weft.call` from a plain thread")
    public int weft() {
        int n = input++;
        return Weft.call(() -> n + 1);
    }

    @Benchmark
    public int kotlin() {
        return KotlinEverydayTasks.callOnDefault(input++);
    }

    @Benchmark
    public int fixedPool() throws Exception {
        int n = input++;
        return fixed.submit(() -> n + 1).get();
    }

    @Benchmark
    public int forkJoinPool() {
        int n = input++;
        return forkJoin.submit(() -> n + 1).join();
    }
}
