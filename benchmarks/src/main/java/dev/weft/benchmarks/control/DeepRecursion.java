package dev.weft.benchmarks.control;

import dev.weft.benchmarks.KotlinControl;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.control.Deep;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One level of a recursion that is a million deep. */
@OperationsPerInvocation(DeepRecursion.DEPTH)
public class DeepRecursion extends Row {
    static final int DEPTH = 1_000_000;
    private static final long SUM = DEPTH * (DEPTH + 1L) / 2;

    private int depth = DEPTH;

    @Benchmark
    @Goal(value = "A level of `@Deep` recursion a million deep", times = 3)
    public long weft() {
        return expect(SUM, sum(depth));
    }

    @Benchmark
    public long kotlin() {
        return expect(SUM, KotlinControl.deepSum(depth));
    }

    @Deep
    private static long sum(int n) {
        return n == 0 ? 0 : n + sum(n - 1);
    }
}
