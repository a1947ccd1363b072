package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** The four quarters of the input, merged. Reactor reads each to its end in turn, on one thread. */
public class MergeOfFour extends PipelineRow {
    @Benchmark
    @Goal("`Source.merge` of four lists")
    public long weft() {
        return runInTask(sum -> Source.merge(
                        Source.from(quarter(0)),
                        Source.from(quarter(1)),
                        Source.from(quarter(2)),
                        Source.from(quarter(3)))
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.mergeOfFour(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.merge(
                Flux.fromIterable(quarter(0)),
                Flux.fromIterable(quarter(1)),
                Flux.fromIterable(quarter(2)),
                Flux.fromIterable(quarter(3))));
    }
}
