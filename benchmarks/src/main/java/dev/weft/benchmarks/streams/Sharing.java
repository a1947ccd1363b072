package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Every element goes to four subscribers, each with a buffer of 64 and running by itself. Each gives its last element. */
public class Sharing extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return IntStream.of(4 * inputs.max().orElseThrow());
    }

    @Benchmark
    @Goal("`Source.share` among four")
    public long weft() {
        return runInTask(sum -> Weft.scope(scope -> {
            Source<Integer> shared = Source.from(input).share(scope, 4, 0);
            Source.range(0, 4).mapParallel(4, subscriber -> shared.last()).forEach(n -> sum.value += n);
        }));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.sharing(input, runs));
    }

    @Benchmark
    public long reactor() {
        return concatenate(() -> {
            Flux<Integer> shared = Flux.fromIterable(input).publish(64).autoConnect(4);
            return Flux.range(0, 4)
                    .flatMap(subscriber ->
                            shared.publishOn(Schedulers.parallel(), 64).last());
        });
    }
}
