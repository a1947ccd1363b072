package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Two maps, two filters and a take, over what a loop yields. */
public class FiveStagesOfABody extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .limit(size / 2);
    }

    @Benchmark
    @Goal("`Source`: five stages over a body")
    public long weft() {
        return runInTask(sum -> Source.<Integer>of(out -> {
                    for (Integer n : input) {
                        out.yield(n);
                    }
                })
                .map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .take(size / 2)
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.fiveStagesOfABody(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.<Integer, Iterator<Integer>>generate(input::iterator, (rest, out) -> {
                    if (rest.hasNext()) {
                        out.next(rest.next());
                    } else {
                        out.complete();
                    }
                    return rest;
                })
                .map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .take(size / 2));
    }
}
