package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** A producer that runs beside its consumer, up to 64 elements ahead. */
public class Buffer extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1);
    }

    @Benchmark
    @Goal("`Source.buffer` of 64")
    public long weft() {
        return runInTask(sum -> Source.from(input).map(n -> n + 1).buffer(64).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.buffer(input, runs));
    }

    @Benchmark
    public long reactor() {
        return concatenate(() -> Flux.fromIterable(input).map(n -> n + 1).hide().publishOn(Schedulers.parallel(), 64));
    }
}
