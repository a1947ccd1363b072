package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import java.util.ArrayList;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.function.IntFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** A plain thread starts some futures, and then joins them all. An operation is all of them. */
public class FutureFromThread extends EverydayRow {
    @Param({"1", "1000"})
    public int size;

    private final ExecutorService fixed = Executors.newFixedThreadPool(2);
    private final ForkJoinPool forkJoin = new ForkJoinPool();

    @TearDown
    public void shutDown() {
        fixed.shutdown();
        forkJoin.shutdown();
    }

    private long startAndJoin(IntFunction<CompletableFuture<Integer>> start) {
        var futures = new ArrayList<CompletableFuture<Integer>>(size);
        for (int n = 0; n < size; n++) {
            futures.add(start.apply(n));
        }
        long sum = 0;
        for (CompletableFuture<Integer> future : futures) {
            sum += future.join();
        }
        return expect((long) size * (size + 1) / 2, sum);
    }

    @Benchmark
    @Goal("`Weft.future` from a plain thread")
    public long weft() {
        return startAndJoin(n -> Weft.future(() -> n + 1));
    }

    @Benchmark
    public long kotlin() {
        return startAndJoin(KotlinEverydayTasks::futureOf);
    }

    @Benchmark
    public long fixedPool() {
        return startAndJoin(n -> CompletableFuture.supplyAsync(() -> n + 1, fixed));
    }

    @Benchmark
    public long forkJoinPool() {
        return startAndJoin(n -> CompletableFuture.supplyAsync(() -> n + 1, forkJoin));
    }
}
