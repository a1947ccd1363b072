package dev.weft.benchmarks.generators;

import dev.weft.Generator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** An element that passes through three generators, each of which loops over the one before. */
@OperationsPerInvocation(Chain.COUNT)
public class Chain extends WarmedRow {
    static final int COUNT = 10_000;

    private final String[] words =
            IntStream.range(0, COUNT).mapToObj(n -> n % 8 == 0 ? "" : "w" + n).toArray(String[]::new);

    @Benchmark
    @Goal("Three generators in a chain")
    public void weft(Blackhole sink) {
        for (String word : trimmed(nonEmpty(each(words)))) {
            sink.consume(word);
        }
    }

    @Benchmark
    public void kotlinIterator(Blackhole sink) {
        for (Iterator<String> all = KotlinGenerators.chain(words); all.hasNext(); ) {
            sink.consume(all.next());
        }
    }

    private static Generator<String> each(String[] words) {
        return Generator.of(out -> {
            for (String word : words) {
                out.yield(word);
            }
        });
    }

    private static Generator<String> nonEmpty(Generator<String> words) {
        return Generator.of(out -> {
            for (String word : words) {
                if (!word.isEmpty()) {
                    out.yield(word);
                }
            }
        });
    }

    private static Generator<String> trimmed(Generator<String> words) {
        return Generator.of(out -> {
            for (String word : words) {
                out.yield(word.trim());
            }
        });
    }
}
