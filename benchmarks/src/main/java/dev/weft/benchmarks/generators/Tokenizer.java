package dev.weft.benchmarks.generators;

import dev.weft.Generator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.report.Goal;
import java.util.Iterator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** A token of a text that has words, numbers and operators. */
@OperationsPerInvocation(Tokenizer.LINES * 8)
public class Tokenizer extends WarmedRow {
    static final int LINES = 1_000;

    private final String text = "total = price * 120 + tax; ".repeat(LINES);

    @Benchmark
    @Goal("A tokenizer")
    public void weft(Blackhole sink) {
        for (String token : tokens(text)) {
            sink.consume(token);
        }
    }

    @Benchmark
    public void kotlinIterator(Blackhole sink) {
        for (Iterator<String> all = KotlinGenerators.tokens(text); all.hasNext(); ) {
            sink.consume(all.next());
        }
    }

    private static Generator<String> tokens(String text) {
        return Generator.of(out -> {
            int at = 0;
            while (at < text.length()) {
                char first = text.charAt(at);
                int start = at++;
                if (first == ' ') {
                    continue;
                }
                if (Character.isLetter(first)) {
                    while (at < text.length() && Character.isLetter(text.charAt(at))) {
                        at++;
                    }
                    out.yield(text.substring(start, at));
                } else if (Character.isDigit(first)) {
                    while (at < text.length() && Character.isDigit(text.charAt(at))) {
                        at++;
                    }
                    out.yield(text.substring(start, at));
                } else {
                    out.yield(first == '=' ? "=" : "operator");
                }
            }
        });
    }
}
