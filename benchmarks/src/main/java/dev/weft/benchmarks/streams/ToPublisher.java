package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.benchmarks.KotlinStreams;
import dev.weft.benchmarks.report.Goal;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Benchmark;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Feeds a JDK subscriber that asks for 256 elements at a time, and that subscribes again as each run completes. Each
 * contender's pipeline runs on its default pool, so that {@code subscribe} returns at once.
 */
public class ToPublisher extends PipelineRow {
    private static final int DEMAND = 256;

    private final class Reader implements Flow.Subscriber<Integer> {
        final CompletableFuture<Long> total = new CompletableFuture<>();
        final Supplier<Flow.Publisher<Integer>> publishers;
        int runsLeft = runs;
        int received;
        long sum;

        @SuppressWarnings("NullAway.Init")
        Flow.Subscription subscription;

        Reader(Supplier<Flow.Publisher<Integer>> publishers) {
            this.publishers = publishers;
        }

        long readAll() {
            publishers.get().subscribe(this);
            return checked(total.join());
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
            received = 0;
            given.request(DEMAND);
        }

        @Override
        public void onNext(Integer n) {
            sum += n;
            if (++received % DEMAND == 0) {
                subscription.request(DEMAND);
            }
        }

        @Override
        public void onError(Throwable failure) {
            total.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            if (--runsLeft > 0) {
                publishers.get().subscribe(this);
            } else {
                total.complete(sum);
            }
        }
    }

    @Benchmark
    @Goal("`Source.toPublisher`")
    public long weft() {
        return new Reader(() -> Source.from(input).toPublisher()).readAll();
    }

    @Benchmark
    public long kotlin() {
        return new Reader(() -> KotlinStreams.toPublisher(input)).readAll();
    }

    @Benchmark
    public long reactor() {
        return new Reader(() -> JdkFlowAdapter.publisherToFlowPublisher(
                        Flux.fromIterable(input).subscribeOn(Schedulers.parallel())))
                .readAll();
    }
}
