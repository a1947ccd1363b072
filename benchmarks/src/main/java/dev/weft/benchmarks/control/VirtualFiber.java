package dev.weft.benchmarks.control;

import dev.weft.Coroutine;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Both sides are virtual threads. */
@OperationsPerInvocation(FiberRoundTrip.TRIPS)
@OnVirtualThreads
public class VirtualFiber extends FiberRoundTrip {
    @Benchmark
    @Goal("A stackful round trip between virtual threads")
    public long weft() throws Exception {
        return onVirtualThread(() -> play(Coroutine.stackful(FiberRoundTrip::echo)));
    }

    @Benchmark
    public long unfairQueue() throws Exception {
        return onVirtualThread(() -> play(Thread.ofVirtual().factory(), false));
    }

    @Benchmark
    public long fairQueue() throws Exception {
        return onVirtualThread(() -> play(Thread.ofVirtual().factory(), true));
    }

    private static long onVirtualThread(Callable<Long> body) throws Exception {
        FutureTask<Long> task = new FutureTask<>(body);
        Thread.startVirtualThread(task);
        return task.get();
    }
}
