package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.Suspends;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** The work of {@link StaticCalls}, with every call made through an interface. */
@OperationsPerInvocation(StaticCalls.CALLS)
public class InterfaceCalls extends Row {
    interface Fib {
        @Suspends
        int of(int n, Fib self, LongGenerator.Out out);
    }

    private static final class Recursive implements Fib {
        @Override
        public int of(int n, Fib self, LongGenerator.Out out) {
            if (n < 0) {
                out.yield(n);
            }
            return n < 2 ? n : self.of(n - 1, self, out) + self.of(n - 2, self, out);
        }
    }

    private int argument = 32;

    @Benchmark
    @Goal(value = "A call in `fib(32)` through an interface", times = 2, zeroBytes = true)
    public long weft() {
        Fib fib = new Recursive();
        return expect(
                StaticCalls.FIB_32,
                LongGenerator.of(out -> out.yield(fib.of(argument, fib, out))).nextLong());
    }

    @Benchmark
    public long kotlin() {
        return expect(StaticCalls.FIB_32, KotlinGenerators.interfaceFib(argument));
    }
}
