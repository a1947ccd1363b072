package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Lists of ten, by size alone. */
public class Batches extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.filter(n -> n % 10 == 9);
    }

    @Benchmark
    @Goal("`Source.batch` by size")
    public long weft() {
        return runInTask(
                sum -> Source.from(input).batch(10).map(batch -> batch.get(9)).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.batches(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.fromIterable(input).buffer(10).map(batch -> batch.get(9)));
    }
}
