package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.List;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Each element becomes a list of three. */
public class FlatMapOfLists extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> 3 * n);
    }

    @Benchmark
    @Goal("`Source.flatMap` of small lists")
    public long weft() {
        return runInTask(sum ->
                Source.from(input).flatMap(n -> Source.from(List.of(n, n, n))).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.flatMapOfLists(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.fromIterable(input).flatMapIterable(n -> List.of(n, n, n)));
    }
}
