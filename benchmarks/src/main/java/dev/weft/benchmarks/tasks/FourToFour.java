package dev.weft.benchmarks.tasks;

import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** An element sent from four producers to four consumers through one channel with a buffer of 64. */
@OperationsPerInvocation(Pipes.ELEMENTS)
public class FourToFour extends Row {
    @Benchmark
    @Goal("Four producers and four consumers on one channel")
    public void weft() {
        Pipes.weft(4);
    }

    @Benchmark
    public void kotlin() {
        Pipes.kotlin(4);
    }

    @Benchmark
    @OnVirtualThreads
    public void arrayBlockingQueue() throws Exception {
        Pipes.virtualThreads(4, new ArrayBlockingQueue<>(Pipes.CAPACITY));
    }

    @Benchmark
    @OnVirtualThreads
    public void linkedBlockingQueue() throws Exception {
        Pipes.virtualThreads(4, new LinkedBlockingQueue<>(Pipes.CAPACITY));
    }

    @Benchmark
    @OnVirtualThreads
    public void jox() throws Exception {
        Pipes.jox(4);
    }
}
