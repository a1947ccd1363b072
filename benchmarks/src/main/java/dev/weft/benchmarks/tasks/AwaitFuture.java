package dev.weft.benchmarks.tasks;

import dev.weft.Dispatchers;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Waiting for one future after another, each of which a task on the contender's own pool completes. */
@OperationsPerInvocation(AwaitFuture.COUNT)
public class AwaitFuture extends Row {
    static final int COUNT = 100_000;

    private static final Executor FORK_JOIN = new ForkJoinPool();

    @Benchmark
    @Goal("Await of an incomplete future, against thenCompose")
    public long weft() {
        return expect(COUNT, Weft.call(() -> {
            int count = 0;
            while (count < COUNT) {
                count = Weft.await(successor(count, Dispatchers.cpu()));
            }
            return count;
        }));
    }

    @Benchmark
    public long thenCompose() {
        CompletableFuture<Integer> chain = new CompletableFuture<>();
        CompletableFuture<Integer> last = chain;
        for (int n = 0; n < COUNT; n++) {
            last = last.thenCompose(count -> successor(count, FORK_JOIN));
        }
        chain.complete(0);
        return expect(COUNT, last.join());
    }

    private static CompletableFuture<Integer> successor(int count, Executor pool) {
        return CompletableFuture.supplyAsync(() -> count + 1, pool);
    }
}
