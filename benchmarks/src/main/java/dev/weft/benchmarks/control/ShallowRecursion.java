package dev.weft.benchmarks.control;

import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.control.Deep;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One call of a recursive {@code fib(27)}, which has no need of the heap. */
@OperationsPerInvocation(ShallowRecursion.CALLS)
public class ShallowRecursion extends Row {
    static final int CALLS = 635_621;
    private static final int FIB_27 = 196_418;

    private int argument = 27;

    @Benchmark
    @Goal(value = "A call in `@Deep` recursion that stays shallow", times = 0.5)
    public long weft() {
        return expect(FIB_27, deepFib(argument));
    }

    @Benchmark
    public long plain() {
        return expect(FIB_27, plainFib(argument));
    }

    @Deep
    private static int deepFib(int n) {
        return n < 2 ? n : deepFib(n - 1) + deepFib(n - 2);
    }

    private static int plainFib(int n) {
        return n < 2 ? n : plainFib(n - 1) + plainFib(n - 2);
    }
}
