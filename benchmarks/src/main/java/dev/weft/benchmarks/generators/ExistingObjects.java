package dev.weft.benchmarks.generators;

import dev.weft.Generator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import java.util.Arrays;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** An element of a generator that yields the contents of an array. */
@OperationsPerInvocation(ExistingObjects.COUNT)
public class ExistingObjects extends WarmedRow {
    static final int COUNT = 100_000;

    private final String[] words =
            IntStream.range(0, COUNT).mapToObj(Integer::toString).toArray(String[]::new);

    @Benchmark
    @Goal(value = "`Generator<T>` over existing objects", zeroBytes = true)
    public void weft(Blackhole sink) {
        Generator<String> all = Generator.of(out -> {
            for (String word : words) {
                out.yield(word);
            }
        });
        while (all.hasNext()) {
            sink.consume((Object) all.next());
        }
    }

    @Benchmark
    public void kotlinSequence(Blackhole sink) {
        drain(KotlinGenerators.each(words), sink);
    }

    @Benchmark
    @Reference
    public void handWritten(Blackhole sink) {
        drain(Arrays.asList(words).iterator(), sink);
    }

    private static void drain(Iterator<?> elements, Blackhole sink) {
        while (elements.hasNext()) {
            sink.consume(elements.next());
        }
    }
}
