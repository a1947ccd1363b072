package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.Suspends;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.RawGenerator;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** An element yielded by a loop that runs under a stack of suspended calls. */
@OperationsPerInvocation(DeepYield.COUNT)
public class DeepYield extends Row {
    static final int COUNT = 2_000_000;

    private int count = COUNT;

    @Benchmark
    @Goal(value = "Yield from 32 frames deep", times = 1.5)
    public void weft(Blackhole sink) {
        yieldAt(32, sink);
    }

    @Benchmark
    @Reference
    public void weftDepth1(Blackhole sink) {
        yieldAt(1, sink);
    }

    @Benchmark
    @Goal(value = "Yield from 1,000 frames deep, against 1", times = 0.9, over = "weftDepth1")
    public void weftDepth1000(Blackhole sink) {
        yieldAt(1000, sink);
    }

    @Benchmark
    public void kotlinContinuations(Blackhole sink) {
        for (RawGenerator numbers = KotlinGenerators.deep(32, count); numbers.hasNext(); ) {
            sink.consume(numbers.nextLong());
        }
    }

    @Benchmark
    @Reference
    public void handWritten(Blackhole sink) {
        for (var numbers = new Counting.Counter(count); numbers.hasNext(); ) {
            sink.consume(numbers.nextLong());
        }
    }

    private void yieldAt(int depth, Blackhole sink) {
        LongGenerator numbers = LongGenerator.of(out -> descend(depth, count, out));
        while (numbers.hasNext()) {
            sink.consume(numbers.nextLong());
        }
    }

    /** The addition keeps each call from being a tail call, which Kotlin makes without a frame. */
    @Suspends
    private static int descend(int depth, int count, LongGenerator.Out out) {
        if (depth > 1) {
            return descend(depth - 1, count, out) + 1;
        }
        for (int n = 0; n < count; n++) {
            out.yield(n);
        }
        return 1;
    }
}
