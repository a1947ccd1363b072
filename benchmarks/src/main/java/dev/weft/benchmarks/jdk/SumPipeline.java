package dev.weft.benchmarks.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.benchmarks.report.Goal;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** An element of a pipeline of three stages that ends in a sum. */
@Blocking
public class SumPipeline extends JdkRow {
    @Benchmark
    @Goal(value = "A stream of three stages into `sum`, over a long list", over = "jdk")
    public void weft(Blackhole sink) {
        redirected(oneLongList, sink);
    }

    @Benchmark
    public void jdk(Blackhole sink) {
        asPeer(oneLongList, sink);
    }

    @Benchmark
    @Goal(value = "A stream of three stages into `sum`, over eight elements", over = "jdkShort")
    public void weftShort(Blackhole sink) {
        redirected(shortLists, sink);
    }

    @Benchmark
    public void jdkShort(Blackhole sink) {
        asPeer(shortLists, sink);
    }

    @Suspends
    private static void redirected(List<List<String>> lists, Blackhole sink) {
        for (List<String> words : lists) {
            sink.consume(words.stream()
                    .filter(word -> word.charAt(0) != '3')
                    .mapToInt(JdkRow::weigh)
                    .map(n -> n * 3)
                    .sum());
        }
    }

    private static void asPeer(List<List<String>> lists, Blackhole sink) {
        for (List<String> words : lists) {
            sink.consume(words.stream()
                    .filter(word -> word.charAt(0) != '3')
                    .mapToInt(JdkRow::weighPlainly)
                    .map(n -> n * 3)
                    .sum());
        }
    }
}
