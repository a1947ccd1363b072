package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Two loops over the input that may wait but never have to, paired. */
public class ZipOfWaitingBodies extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> 2 * (n + 1));
    }

    @Benchmark
    @Goal("`Source.zip` of two bodies that may wait")
    public long weft() {
        return runInTask(sum ->
                Source.zip(lookUpsOf(input), lookUpsOf(input), (a, b) -> a + b).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.zipOfWaitingBodies(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.zip(lookUpFluxOf(input), lookUpFluxOf(input), (a, b) -> a + b));
    }
}
