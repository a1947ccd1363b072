package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** A task hands a brief call to the threads for blocking code, and gets the result. The size is how many tasks do so. */
@OperationsPerInvocation(BlockingRoundTrip.TRIPS)
public class BlockingRoundTrip extends EverydayRow {
    static final int TRIPS = 6_400;

    @Param({"1", "64"})
    public int size;

    private final ExecutorService cached = Executors.newCachedThreadPool();

    @TearDown
    public void shutDown() {
        cached.shutdown();
    }

    @Benchmark
    @Goal("A `Weft.blocking` round trip")
    public void weft() {
        int each = TRIPS / size;
        Weft.run(scope -> {
            for (int task = 0; task < size; task++) {
                scope.launch(() -> {
                    long count = 0;
                    for (int n = 0; n < each; n++) {
                        count += Weft.blocking(() -> 1);
                    }
                    expect(each, count);
                });
            }
        });
    }

    @Benchmark
    public long kotlin() {
        return expect(TRIPS, KotlinEverydayTasks.blockingTrips(size, TRIPS / size));
    }

    @Benchmark
    @OnVirtualThreads
    public void cachedPool() throws Exception {
        int each = TRIPS / size;
        VirtualThreads.runAll(size, () -> {
            long count = 0;
            for (int n = 0; n < each; n++) {
                count += cached.submit(() -> 1).get();
            }
            expect(each, count);
        });
    }
}
