package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** The four quarters of the input, each from a loop. Reactor reads each to its end in turn, on one thread. */
public class MergeOfBodies extends PipelineRow {
    @Benchmark
    @Goal("`Source.merge` of four bodies")
    public long weft() {
        return runInTask(
                sum -> Source.merge(bodyOf(quarter(0)), bodyOf(quarter(1)), bodyOf(quarter(2)), bodyOf(quarter(3)))
                        .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.mergeOfBodies(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.merge(
                generatorOf(quarter(0)), generatorOf(quarter(1)), generatorOf(quarter(2)), generatorOf(quarter(3))));
    }

    /** Like Flow's, these loops run beside each other. */
    @Benchmark
    public long reactorInParallel() {
        return concatenate(() -> Flux.range(0, 4)
                .flatMap(index -> generatorOf(quarter(index)).subscribeOn(Schedulers.parallel()), 4, 64));
    }
}
