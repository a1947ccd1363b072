package dev.weft.benchmarks.generators;

import dev.weft.Coroutine;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.RawCoroutine;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** A resumption of a coroutine that is given a word, and yields the longest so far. */
@OperationsPerInvocation(Resume.COUNT)
public class Resume extends WarmedRow {
    static final int COUNT = 10_000;

    private final String[] words =
            IntStream.range(0, COUNT).mapToObj(n -> "w" + n * 7919 % COUNT).toArray(String[]::new);

    @Benchmark
    @Goal(value = "`Coroutine.resume`", zeroBytes = true)
    public void weft(Blackhole sink) {
        Coroutine<String, String> coroutine = Coroutine.of((self, first) -> {
            String longest = first;
            while (true) {
                String next = self.yield(longest);
                if (next.length() >= longest.length()) {
                    longest = next;
                }
            }
        });
        for (String word : words) {
            sink.consume(coroutine.resume(word));
        }
    }

    @Benchmark
    public void kotlinContinuations(Blackhole sink) {
        RawCoroutine<String, String> coroutine = KotlinGenerators.longest();
        for (String word : words) {
            sink.consume(coroutine.resume(word));
        }
    }
}
