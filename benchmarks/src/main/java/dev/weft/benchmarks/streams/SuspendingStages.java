package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.core.publisher.Flux;

/** Three stages that call a function which may wait, as a cache does, but which never has to. */
public class SuspendingStages extends PipelineRow {
    @Override
    IntStream outputs(IntStream inputs) {
        return inputs.map(n -> n + 1).filter(n -> (n + 1) % 3 != 0).map(n -> n + 1);
    }

    @Benchmark
    @Goal("`Source`: three stages that may suspend")
    public long weft() {
        return runInTask(sum -> Source.from(input)
                .map(n -> lookUp(n))
                .filter(n -> lookUp(n) % 3 != 0)
                .map(n -> lookUp(n))
                .forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.suspendingStages(input, runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> Flux.fromIterable(input)
                .concatMap(n -> lookUpMono(n))
                .filterWhen(n -> lookUpMono(n).map(found -> found % 3 != 0))
                .concatMap(n -> lookUpMono(n)));
    }
}
