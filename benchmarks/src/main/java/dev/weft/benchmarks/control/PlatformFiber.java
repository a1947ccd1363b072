package dev.weft.benchmarks.control;

import dev.weft.Coroutine;
import dev.weft.benchmarks.report.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Both sides are platform threads, as on Java 17. */
@OperationsPerInvocation(FiberRoundTrip.TRIPS)
public class PlatformFiber extends FiberRoundTrip {
    @Benchmark
    @Goal("A stackful round trip between platform threads")
    public long weft() {
        return play(Coroutine.stackful(1 << 20, FiberRoundTrip::echo));
    }

    @Benchmark
    public long unfairQueue() throws InterruptedException {
        return play(Thread::new, false);
    }

    @Benchmark
    public long fairQueue() throws InterruptedException {
        return play(Thread::new, true);
    }
}
