package dev.weft.benchmarks.control;

import dev.weft.Coroutine;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** A platform thread resumes a virtual one. */
@OperationsPerInvocation(FiberRoundTrip.TRIPS)
@OnVirtualThreads
public class MixedFiber extends FiberRoundTrip {
    @Benchmark
    @Goal("A stackful round trip from a platform thread to a virtual one")
    public long weft() {
        return play(Coroutine.stackful(FiberRoundTrip::echo));
    }

    @Benchmark
    public long unfairQueue() throws InterruptedException {
        return play(Thread.ofVirtual().factory(), false);
    }

    @Benchmark
    public long fairQueue() throws InterruptedException {
        return play(Thread.ofVirtual().factory(), true);
    }
}
