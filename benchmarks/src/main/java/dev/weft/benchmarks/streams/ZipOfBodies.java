package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Two loops over the input, paired. */
public class ZipOfBodies extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> 2 * n);
    }

    @Benchmark
    @Goal("`Source.zip` of two bodies")
    public long weft() {
        return runInTask(
                sum -> Source.zip(bodyOf(input), bodyOf(input), (a, b) -> a + b).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.zipOfBodies(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.zip(generatorOf(input), generatorOf(input), (a, b) -> a + b));
    }
}
