package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.Suspends;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One call of a recursive {@code fib(32)} that could suspend, but never does. */
@OperationsPerInvocation(StaticCalls.CALLS)
public class StaticCalls extends Row {
    static final int CALLS = 7_049_155;
    static final int FIB_32 = 2_178_309;

    private int argument = 32;

    @Benchmark
    @Goal(value = "A call in `fib(32)` that may but does not suspend", times = 4, zeroBytes = true)
    public long weft() {
        return expect(
                FIB_32, LongGenerator.of(out -> out.yield(fib(argument, out))).nextLong());
    }

    @Benchmark
    public long kotlin() {
        return expect(FIB_32, KotlinGenerators.staticFib(argument));
    }

    @Benchmark
    @Reference
    public long plain() {
        return expect(FIB_32, plainFib(argument));
    }

    @Suspends
    private static int fib(int n, LongGenerator.Out out) {
        if (n < 0) {
            out.yield(n);
        }
        return n < 2 ? n : fib(n - 1, out) + fib(n - 2, out);
    }

    private static int plainFib(int n) {
        return n < 2 ? n : plainFib(n - 1) + plainFib(n - 2);
    }
}
