package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** The four quarters of the input, each from a loop that may wait but never has to. */
public class MergeOfWaitingBodies extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1);
    }

    @Benchmark
    @Goal("`Source.merge` of four bodies that may wait")
    public long weft() {
        return runInTask(sum -> Source.merge(
                        lookUpsOf(quarter(0)), lookUpsOf(quarter(1)), lookUpsOf(quarter(2)), lookUpsOf(quarter(3)))
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.mergeOfWaitingBodies(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.merge(
                lookUpFluxOf(quarter(0)),
                lookUpFluxOf(quarter(1)),
                lookUpFluxOf(quarter(2)),
                lookUpFluxOf(quarter(3))));
    }
}
