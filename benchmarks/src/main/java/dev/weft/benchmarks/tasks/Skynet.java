package dev.weft.benchmarks.tasks;

import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import java.util.ArrayList;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One task in a tree of 1,111,111, in which each inner task starts ten and adds up their results. */
@OperationsPerInvocation(1_111_111)
public class Skynet extends Row {
    private static final int LEAVES = 1_000_000;
    private static final long SUM = 499_999_500_000L;

    @Benchmark
    @Goal(value = "Skynet, a task", times = 2)
    public long weft() {
        return expect(SUM, Weft.call(() -> onTasks(0, LEAVES)));
    }

    @Benchmark
    @Reference
    public long weftOnForkJoinPool() {
        var pool = new ForkJoinPool();
        try {
            return expect(SUM, Weft.call(pool, () -> onTasks(0, LEAVES)));
        } finally {
            pool.shutdown();
        }
    }

    @Suspends
    private static long onTasks(int first, int size) {
        if (size == 1) {
            return first;
        }
        return Weft.scoped(scope -> {
            int part = size / 10;
            var children = new ArrayList<Task<Long>>(10);
            for (int n = 0; n < 10; n++) {
                int start = first + n * part;
                children.add(scope.async(() -> onTasks(start, part)));
            }
            long sum = 0;
            for (Task<Long> child : children) {
                sum += child.await();
            }
            return sum;
        });
    }

    @Benchmark
    public long kotlin() {
        return expect(SUM, KotlinTasks.skynet(LEAVES));
    }

    @Benchmark
    @OnVirtualThreads
    public long virtualThreads() throws Exception {
        return expect(SUM, VirtualThreads.fork(() -> onThreads(0, LEAVES)).get());
    }

    private static long onThreads(int first, int size) throws Exception {
        if (size == 1) {
            return first;
        }
        int part = size / 10;
        var children = new ArrayList<Future<Long>>(10);
        for (int n = 0; n < 10; n++) {
            int start = first + n * part;
            children.add(VirtualThreads.fork(() -> onThreads(start, part)));
        }
        long sum = 0;
        for (Future<Long> child : children) {
            sum += child.get();
        }
        return sum;
    }
}
