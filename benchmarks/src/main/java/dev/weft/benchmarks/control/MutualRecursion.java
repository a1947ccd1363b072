package dev.weft.benchmarks.control;

import dev.weft.benchmarks.KotlinControl;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.control.Deep;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One level of a recursion that is a million deep and alternates between two methods. */
@OperationsPerInvocation(MutualRecursion.DEPTH)
public class MutualRecursion extends Row {
    static final int DEPTH = 1_000_000;

    private int depth = DEPTH;

    @Benchmark
    @Goal(value = "A level of mutual `@Deep` recursion a million deep", times = 3)
    public long weft() {
        return expect(DEPTH / 2, add(depth));
    }

    @Benchmark
    public long kotlin() {
        return expect(DEPTH / 2, KotlinControl.deepAlternation(depth));
    }

    @Deep
    private static long add(int n) {
        return n == 0 ? 0 : subtract(n - 1) + n;
    }

    @Deep
    private static long subtract(int n) {
        return add(n - 1) - n;
    }
}
