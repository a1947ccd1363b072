package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.adapter.JdkFlowAdapter;

/** Reads a JDK publisher that sends its elements from inside {@code request}. */
public class FromPublisher extends PipelineRow {
    @Benchmark
    @Goal("`Source.from` a publisher")
    public long weft() {
        return runInTask(sum -> Source.from(new ListPublisher(input)).forEach(n -> sum.value += n));
    }

    @Benchmark
    public long kotlin() {
        return checked(KotlinStreams.fromPublisher(() -> new ListPublisher(input), runs));
    }

    @Benchmark
    public long reactor() {
        return subscribeToEach(() -> JdkFlowAdapter.flowPublisherToFlux(new ListPublisher(input)));
    }
}
