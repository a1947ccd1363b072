package dev.weft.benchmarks.tasks;

import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** A request through {@link Layers} that gives way at the bottom. */
@OperationsPerInvocation(Layers.REQUESTS)
public class SixLayersAndAWait extends Row {
    private final Layers layers = new Layers(true);
    private final int sum = Layers.expected();

    @Benchmark
    @Goal("Six layers of interface calls, with a wait")
    public long weft() {
        return expect(sum, layers.weft());
    }

    @Benchmark
    public long kotlin() {
        return expect(sum, layers.kotlin());
    }

    @Benchmark
    @OnVirtualThreads
    public long virtualThread() throws Exception {
        return expect(sum, layers.virtualThread());
    }
}
