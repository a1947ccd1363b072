package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.sync.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * Tasks share four permits, and each gives way once while it has one, so that the others have to queue. The size is how
 * many tasks there are.
 */
@OperationsPerInvocation(ContendedSemaphore.ACQUISITIONS)
public class ContendedSemaphore extends EverydayRow {
    static final int ACQUISITIONS = 64_000;

    private static final int PERMITS = 4;

    @Param({"16", "1000"})
    public int size;

    @Benchmark
    @Goal("A contended semaphore")
    public long weft() {
        var semaphore = new Semaphore(PERMITS);
        int each = ACQUISITIONS / size;
        Weft.run(scope -> {
            for (int task = 0; task < size; task++) {
                scope.launch(() -> {
                    for (int n = 0; n < each; n++) {
                        semaphore.withPermit(() -> Weft.yieldNow());
                    }
                });
            }
        });
        return expect(PERMITS, semaphore.availablePermits());
    }

    @Benchmark
    public long kotlin() {
        return expect(PERMITS, KotlinEverydayTasks.sharePermits(PERMITS, size, ACQUISITIONS / size));
    }

    @Benchmark
    @OnVirtualThreads
    public long jdkSemaphore() throws Exception {
        var semaphore = new java.util.concurrent.Semaphore(PERMITS);
        int each = ACQUISITIONS / size;
        VirtualThreads.runAll(size, () -> {
            for (int n = 0; n < each; n++) {
                semaphore.acquire();
                try {
                    Thread.yield();
                } finally {
                    semaphore.release();
                }
            }
        });
        return expect(PERMITS, semaphore.availablePermits());
    }
}
