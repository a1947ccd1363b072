package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Up to eight short calls at once, with their results in order. */
public class MapParallel extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1);
    }

    @Benchmark
    @Goal("`Source.mapParallel` of eight")
    public long weft() {
        return runInTask(sum -> Source.from(input).mapParallel(8, n -> n + 1).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.mapParallel(input, runs));
    }

    @Benchmark
    public long reactor() {
        return concatenate(() -> Flux.fromIterable(input)
                .flatMapSequential(n -> Mono.fromCallable(() -> n + 1).subscribeOn(Schedulers.parallel()), 8));
    }
}
