package dev.weft.benchmarks.tasks;

import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** An element sent from one producer to one consumer through one channel with a buffer of 64. */
@OperationsPerInvocation(Pipes.ELEMENTS)
public class OneToOne extends Row {
    @Benchmark
    @Goal(value = "Producer and consumer, buffer of 64", times = 1.3)
    public void weft() {
        Pipes.weft(1);
    }

    @Benchmark
    public void kotlin() {
        Pipes.kotlin(1);
    }

    @Benchmark
    @OnVirtualThreads
    public void arrayBlockingQueue() throws Exception {
        Pipes.virtualThreads(1, new ArrayBlockingQueue<>(Pipes.CAPACITY));
    }

    @Benchmark
    @OnVirtualThreads
    public void linkedBlockingQueue() throws Exception {
        Pipes.virtualThreads(1, new LinkedBlockingQueue<>(Pipes.CAPACITY));
    }

    @Benchmark
    @OnVirtualThreads
    public void jox() throws Exception {
        Pipes.jox(1);
    }
}
