package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** A limit on the wait for each element, which is never reached. */
public class Timeout extends PipelineRow {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @Benchmark
    @Goal("`Source.timeout`")
    public long weft() {
        return runInTask(sum -> Source.from(input).timeout(LIMIT).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.timeout(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.fromIterable(input).timeout(LIMIT));
    }
}
