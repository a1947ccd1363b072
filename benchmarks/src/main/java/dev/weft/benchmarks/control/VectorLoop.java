package dev.weft.benchmarks.control;

import dev.weft.Preemptible;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One iteration, in a task, of a sum over an array, which the JIT vectorises. */
@OperationsPerInvocation(VectorLoop.ITERATIONS)
public class VectorLoop extends Row {
    static final int LENGTH = 50_000;
    static final int ITERATIONS = 400 * LENGTH;

    private final int[] data = IntStream.range(0, LENGTH).map(i -> i & 1).toArray();

    @Benchmark
    @Goal(value = "A vectorised loop under `@Preemptible`", times = 1 / 1.1)
    public long weft() {
        return expect(ITERATIONS / 2, Weft.call(() -> preemptibleSum(data)));
    }

    @Benchmark
    public long plain() {
        return expect(ITERATIONS / 2, Weft.call(() -> plainSum(data)));
    }

    @Preemptible
    @Suspends
    private static int preemptibleSum(int[] data) {
        int sum = 0;
        for (int round = 0; round < ITERATIONS / LENGTH; round++) {
            for (int i = 0; i < data.length; i++) {
                sum += data[i] * data[i];
            }
        }
        return sum;
    }

    private static int plainSum(int[] data) {
        int sum = 0;
        for (int round = 0; round < ITERATIONS / LENGTH; round++) {
            for (int i = 0; i < data.length; i++) {
                sum += data[i] * data[i];
            }
        }
        return sum;
    }
}
