package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** The input, paired with itself. */
public class Zip extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> 2 * n);
    }

    @Benchmark
    @Goal("`Source.zip` of two lists")
    public long weft() {
        return runInTask(sum -> Source.zip(Source.from(input), Source.from(input), (a, b) -> a + b)
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.zip(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.zip(Flux.fromIterable(input), Flux.fromIterable(input), (a, b) -> a + b));
    }
}
