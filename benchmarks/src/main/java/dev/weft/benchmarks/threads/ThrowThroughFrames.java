package dev.weft.benchmarks.threads;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinLocals;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/**
 * A call that goes so many frames deep, gives way to other tasks, and then throws a new exception to the outermost frame.
 * Kotlin's trace lacks the suspended callers, which it recovers only in its debug mode.
 */
@OperationsPerInvocation(ThrowThroughFrames.CALLS)
@SuppressWarnings("InfiniteRecursion") // The recursion ends by throwing.
public class ThrowThroughFrames extends Row {
    static final int CALLS = 2_000;

    @Param({"10", "100"})
    public int size;

    @Benchmark
    @Goal("An exception through resumed frames")
    public long weft() {
        return Weft.call(() -> {
            int caught = 0;
            for (int n = 0; n < CALLS; n++) {
                try {
                    descend(size);
                } catch (IllegalStateException expected) {
                    caught++;
                }
            }
            return expect(CALLS, caught);
        });
    }

    @Suspends
    private static int descend(int frames) {
        if (frames == 1) {
            Weft.yieldNow();
            throw new IllegalStateException("failed");
        }
        return descend(frames - 1) + 1;
    }

    @Benchmark
    public long kotlin() {
        return expect(CALLS, KotlinLocals.throwThrough(size, CALLS, false));
    }

    /** Shows what it costs to read a trace at all, which Weft must do in order to add the suspended callers. */
    @Benchmark
    @Reference
    public long kotlinReadingTheTrace() {
        return expect(CALLS, KotlinLocals.throwThrough(size, CALLS, true));
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads() throws Exception {
        VirtualThreads.runAll(1, () -> {
            int caught = 0;
            for (int n = 0; n < CALLS; n++) {
                try {
                    descendOnThread(size);
                } catch (IllegalStateException expected) {
                    caught++;
                }
            }
            expect(CALLS, caught);
        });
    }

    private static int descendOnThread(int frames) {
        if (frames == 1) {
            Thread.yield();
            throw new IllegalStateException("failed");
        }
        return descendOnThread(frames - 1) + 1;
    }
}
