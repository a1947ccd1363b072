package dev.weft.integration.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static reactor.adapter.JdkFlowAdapter.flowPublisherToFlux;
import static reactor.adapter.JdkFlowAdapter.publisherToFlowPublisher;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Source;
import dev.weft.Task;
import dev.weft.Weft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

class PublisherInteropTest {
    private final List<String> calls = new CopyOnWriteArrayList<>();

    private final Flow.Subscription recording = new Flow.Subscription() {
        @Override
        public void request(long count) {
            calls.add("request " + count);
        }

        @Override
        public void cancel() {
            calls.add("cancel");
        }
    };

    @Test
    void readsTheJdksBodyPublisher() throws IOException {
        byte[] body = new byte[1_000_000];
        new Random(1).nextBytes(body);
        var received = new ByteArrayOutputStream();
        Weft.run(scope -> Source.from(BodyPublishers.ofByteArray(body)).forEach(Channels.newChannel(received)::write));
        assertThat(received.toByteArray()).isEqualTo(body);
    }

    @Test
    void prefetchOfOneRequestsOnlyWhatIsTaken() {
        Flux<Integer> flux = Flux.range(1, 100)
                .doOnRequest(count -> calls.add("request " + count))
                .doOnCancel(() -> calls.add("cancel"));
        assertThat(Weft.call(() ->
                        Source.from(publisherToFlowPublisher(flux), 1).take(2).toList()))
                .containsExactly(1, 2);
        assertThat(calls).containsExactly("request 1", "request 1", "cancel");
    }

    @Test
    void requestsInBatches() {
        Flux<Integer> flux = Flux.range(0, 20).doOnRequest(count -> calls.add("request " + count));
        assertThat(Weft.call(() -> Source.from(publisherToFlowPublisher(flux), 8)
                        .map(n -> {
                            Weft.yieldNow();
                            return n;
                        })
                        .count()))
                .isEqualTo(20);
        assertThat(calls).containsExactly("request 8", "request 6", "request 6");
    }

    @Test
    void hotPublisherLosesNothingToAConsumerThatIsIdle() {
        Sinks.Many<Integer> hot = Sinks.many().multicast().directBestEffort();
        CompletableFuture<Long> demand = new CompletableFuture<>();
        Source<Integer> source =
                Source.from(publisherToFlowPublisher(hot.asFlux().doOnRequest(demand::complete)));
        try (var thread = Dispatchers.single("consumer")) {
            Weft.run(thread, scope -> {
                Task<List<Integer>> seen = scope.async(() -> source.toList());
                assertThat(Weft.await(demand)).isEqualTo(256);
                for (int i = 0; i < 256; i++) {
                    assertThat(hot.tryEmitNext(i)).isEqualTo(Sinks.EmitResult.OK);
                }
                assertThat(hot.tryEmitComplete()).isEqualTo(Sinks.EmitResult.OK);
                assertThat(seen.await()).hasSize(256).isSorted();
            });
        }
    }

    @Test
    void publisherCompletesWithoutAFurtherRequest() {
        StepVerifier.create(flowPublisherToFlux(Source.just("x").toPublisher()), 1)
                .expectNext("x")
                .verifyComplete();
        StepVerifier.create(flowPublisherToFlux(Source.empty().toPublisher()), 0)
                .verifyComplete();
    }

    @Test
    void consumersFailureIsNotThrownAtThePublisher() {
        IOException full = new IOException("full");
        Flux<Integer> flux = Flux.range(0, 100).doOnCancel(() -> calls.add("cancel"));
        assertThatThrownBy(() -> Weft.run(
                        scope -> Source.from(publisherToFlowPublisher(flux)).forEach(n -> {
                            calls.add("got " + n);
                            throw full;
                        })))
                .isSameAs(full);
        assertThat(calls).containsExactly("got 0", "cancel");
    }

    @Test
    @Blocking
    void interruptedThreadReadsAllOfAPublisherUnderAShield() {
        Source<Integer> source = Source.from(publisherToFlowPublisher(Flux.range(0, 1_000)));
        try {
            assertThat(Weft.shield(
                            () -> source.onEach(n -> Thread.currentThread().interrupt())
                                    .count()))
                    .isEqualTo(1_000);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void reactorsErrorFollowsItsElementsFromAnotherThread() {
        IOException broken = new IOException("broken");
        Flux<Integer> flux = Flux.range(0, 1_000).concatWith(Flux.error(broken)).publishOn(Schedulers.parallel());
        List<Integer> seen = new ArrayList<>();
        assertThatThrownBy(() -> Weft.run(
                        scope -> Source.from(publisherToFlowPublisher(flux)).forEach(seen::add, IOException.class)))
                .isSameAs(broken);
        assertThat(seen).hasSize(1_000).isSorted();
    }

    @Test
    void errorThatCameBeforeTheConsumerStoppedIsNotDropped() {
        IOException broken = new IOException("broken");
        Source<Integer> source =
                Source.from(publisherToFlowPublisher(Flux.just(1).concatWith(Flux.error(broken))), 1);
        assertThatThrownBy(() -> Weft.call(() -> source.take(1).toList()))
                .cause()
                .isSameAs(broken);
        IllegalStateException own = new IllegalStateException("own");
        assertThatThrownBy(() -> Weft.run(scope -> source.forEach(element -> {
                    throw own;
                })))
                .isSameAs(own);
        assertThat(own.getSuppressed()).extracting(Throwable::getCause).containsExactly(broken);
    }

    @Test
    void errorThatAnswersTheCancellationIsIgnored() {
        Flow.Publisher<Integer> touchy = subscriber -> subscriber.onSubscribe(new Flow.Subscription() {
            @Override
            public void request(long count) {
                subscriber.onNext(1);
            }

            @Override
            public void cancel() {
                subscriber.onError(new IOException("cancelled"));
            }
        });
        assertThat(Weft.call(() -> Source.from(touchy).take(1).toList())).containsExactly(1);
    }

    @Test
    void reactorCancelsASource() throws InterruptedException {
        CountDownLatch unwound = new CountDownLatch(1);
        Source<Integer> source = Source.of(out -> {
            try {
                out.yieldAll(List.of(1, 2));
                Weft.sleep(Duration.ofHours(1));
            } finally {
                unwound.countDown();
            }
        });
        assertThat(flowPublisherToFlux(source.toPublisher())
                        .take(2, false)
                        .collectList()
                        .block())
                .containsExactly(1, 2);
        unwound.await();
    }

    @Test
    void subscriberGetsCheckedFailuresUnwrappedAndNullsAsErrors() {
        Source<Integer> broken = Source.of(out -> {
            throw new IOException("broken");
        });
        assertThat(errorOf(broken.buffer(1))).isInstanceOf(IOException.class);
        assertThat(errorOf(Source.from(Arrays.asList(1, null)))).isInstanceOf(NullPointerException.class);
    }

    private static Throwable errorOf(Source<Integer> source) {
        return flowPublisherToFlux(source.toPublisher())
                .materialize()
                .blockLast()
                .getThrowable();
    }

    @Test
    void subscriptionThatComesTooLateIsCancelled() {
        CompletableFuture<Flow.Subscriber<?>> subscriber = new CompletableFuture<>();
        Flow.Publisher<Integer> slow = subscriber::complete;
        Weft.run(scope -> {
            scope.launch(() -> Source.from(slow).toList());
            Weft.await(subscriber);
            scope.cancel();
        });
        subscriber.join().onSubscribe(recording);
        assertThat(calls).containsExactly("cancel");
    }

    @Test
    void publisherThatIgnoresDemandFailsTheSource() {
        Flow.Publisher<Integer> flooding = subscriber -> {
            subscriber.onSubscribe(recording);
            List.of(1, 2, 3).forEach(subscriber::onNext);
        };
        assertThatThrownBy(() -> Weft.call(() -> Source.from(flooding).toList()))
                .hasMessageContaining("more elements than were requested");
        assertThat(calls).endsWith("cancel");
    }
}
