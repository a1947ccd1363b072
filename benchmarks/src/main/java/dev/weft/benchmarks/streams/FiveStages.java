package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Two maps, two filters and a take, over a list. */
public class FiveStages extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .limit(size / 2);
    }

    @Benchmark
    @Goal("`Source`: five stages over a list")
    public long weft() {
        return runInTask(sum -> Source.from(input)
                .map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .take(size / 2)
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.fiveStages(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.fromIterable(input)
                .map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .take(size / 2));
    }
}
