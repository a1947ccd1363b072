package dev.weft.benchmarks.control;

import dev.weft.Preemptible;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One iteration, in a task, of a hash of a range, counted by a {@code long}. */
@OperationsPerInvocation(ScalarLoop.ITERATIONS)
public class ScalarLoop extends Row {
    static final int ITERATIONS = 20_000_000;

    private long count = ITERATIONS;
    private final long hash = plainHash(ITERATIONS);

    @Benchmark
    @Goal(value = "A scalar loop under `@Preemptible`", times = 1 / 1.1)
    public long weft() {
        return expect(hash, Weft.call(() -> preemptibleHash(count)));
    }

    @Benchmark
    public long plain() {
        return expect(hash, Weft.call(() -> plainHash(count)));
    }

    @Preemptible
    @Suspends
    private static long preemptibleHash(long count) {
        long hash = 0;
        for (long i = 0; i < count; i++) {
            hash += (i * i) ^ (i >>> 3);
        }
        return hash;
    }

    private static long plainHash(long count) {
        long hash = 0;
        for (long i = 0; i < count; i++) {
            hash += (i * i) ^ (i >>> 3);
        }
        return hash;
    }
}
