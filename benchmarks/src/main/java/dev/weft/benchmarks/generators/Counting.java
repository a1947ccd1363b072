package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import java.util.Iterator;
import java.util.PrimitiveIterator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** An element of a generator that counts. */
@OperationsPerInvocation(Counting.COUNT)
public class Counting extends WarmedRow {
    static final int COUNT = 100_000;

    private long limit = COUNT;

    @Benchmark
    @Goal(value = "`LongGenerator` counting loop", times = 1.5, zeroBytes = true)
    public void weft(Blackhole sink) {
        long end = limit;
        LongGenerator numbers = LongGenerator.of(out -> {
            for (long n = 0; n < end; n++) {
                out.yield(n);
            }
        });
        while (numbers.hasNext()) {
            sink.consume(numbers.nextLong());
        }
    }

    @Benchmark
    public void kotlinSequence(Blackhole sink) {
        for (Iterator<Long> numbers = KotlinGenerators.count(limit); numbers.hasNext(); ) {
            sink.consume(numbers.next().longValue());
        }
    }

    @Benchmark
    @Reference
    public void handWritten(Blackhole sink) {
        for (var numbers = new Counter(limit); numbers.hasNext(); ) {
            sink.consume(numbers.nextLong());
        }
    }

    static final class Counter implements PrimitiveIterator.OfLong {
        private final long end;
        private long next;

        Counter(long end) {
            this.end = end;
        }

        @Override
        public boolean hasNext() {
            return next < end;
        }

        @Override
        public long nextLong() {
            return next++;
        }
    }
}
