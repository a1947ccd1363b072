package dev.weft.benchmarks.streams;

import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;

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
        return runInTask(sum -> bodyOf(input)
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
        return subscribeToEach(() -> generatorOf(input)
                .map(n -> n + 1)
                .filter(n -> n % 3 != 0)
                .map(n -> n * 2)
                .filter(n -> n % 5 != 0)
                .take(size / 2));
    }
}
