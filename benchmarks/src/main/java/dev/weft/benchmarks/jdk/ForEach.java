package dev.weft.benchmarks.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.benchmarks.report.Goal;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** An element of a list's {@code forEach}, whose action may suspend. */
@Blocking
public class ForEach extends JdkRow {
    @Benchmark
    @Goal(value = "`forEach` against a for loop, over a long list", over = "loop", times = 1 / 1.2)
    public void weft(Blackhole sink) {
        redirected(oneLongList, sink);
    }

    @Benchmark
    public void loop(Blackhole sink) {
        asPeer(oneLongList, sink);
    }

    @Benchmark
    @Goal(value = "`forEach` against a for loop, over eight elements", over = "loopShort", times = 1 / 1.2)
    public void weftShort(Blackhole sink) {
        redirected(shortLists, sink);
    }

    @Benchmark
    public void loopShort(Blackhole sink) {
        asPeer(shortLists, sink);
    }

    @Suspends
    private static void redirected(List<List<String>> lists, Blackhole sink) {
        for (List<String> words : lists) {
            words.forEach(word -> sink.consume(weigh(word)));
        }
    }

    @Suspends
    private static void asPeer(List<List<String>> lists, Blackhole sink) {
        for (List<String> words : lists) {
            for (String word : words) {
                sink.consume(weigh(word));
            }
        }
    }
}
