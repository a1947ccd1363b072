package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.report.Goal;
import java.time.Duration;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Lists of ten, with a time limit that is never reached. Flow has no such operator. */
public class TimedBatches extends PipelineRow {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.filter(n -> n % 10 == 9);
    }

    @Benchmark
    @Goal("`Source.batch` by size or time")
    public long weft() {
        return runInTask(sum ->
                Source.from(input).batch(10, LIMIT).map(batch -> batch.get(9)).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(
                () -> Flux.fromIterable(input).bufferTimeout(10, LIMIT).map(batch -> batch.get(9)));
    }
}
