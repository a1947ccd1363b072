package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.Weft;
import io.micrometer.context.ContextRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

@Blocking
class ReactiveTest {
    private static final Mono<String> TENANT =
            Mono.deferContextual(context -> Mono.just(context.<String>get("tenant")));

    @Test
    void awaitGivesTheValueNullOrTheError() {
        assertThat(Weft.call(() -> Reactive.await(Mono.just(1).delayElement(Duration.ofMillis(1)))))
                .isEqualTo(1);
        assertThat(Weft.<Object, RuntimeException>call(() -> Reactive.await(Mono.empty())))
                .isNull();
        assertThatThrownBy(() -> Weft.call(() -> Reactive.await(Mono.error(new ArithmeticException()))))
                .isInstanceOf(ArithmeticException.class);
        assertThatThrownBy(() -> Weft.call(() -> Reactive.await(Mono.error(new IOException()))))
                .isInstanceOf(CompletionException.class)
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void monoGivesACheckedFailureBare() {
        Mono<Object> failing = Reactive.mono(() -> {
            throw new IOException("disk");
        });
        assertThat(failing.materialize().block().getThrowable()).isInstanceOf(IOException.class);
        assertThat(Reactive.mono(() -> null).hasElement().block()).isFalse();
    }

    @Test
    void cancellationGoesThroughATaskToWhatItAwaits() throws Exception {
        CompletableFuture<Void> subscribed = new CompletableFuture<>();
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        Mono<Object> never =
                Mono.never().doOnRequest(count -> subscribed.complete(null)).doOnCancel(() -> cancelled.complete(null));
        Disposable subscription = Reactive.mono(() -> Reactive.await(never)).subscribe();
        Apps.get(subscribed);
        assertThat(cancelled).isNotDone();
        subscription.dispose();
        Apps.get(cancelled);
    }

    @Test
    void valueThatCancellationCatchesBeforeTheLastSignalIsDiscarded() throws Exception {
        CompletableFuture<Void> emitted = new CompletableFuture<>();
        CompletableFuture<String> discarded = new CompletableFuture<>();
        Mono<String> unfinished = Mono.fromDirect(
                Flux.just("buffer").concatWith(Mono.<String>never().doOnRequest(count -> emitted.complete(null))));
        Disposable subscription = Reactive.mono(() -> Reactive.await(unfinished))
                .doOnDiscard(String.class, discarded::complete)
                .subscribe();
        Apps.get(emitted);
        subscription.dispose();
        assertThat(Apps.get(discarded)).isEqualTo("buffer");
    }

    /** With {@code cache()}, those operators may be another request's. */
    @Test
    void operatorsAfterATaskSeeNothingOfIt() throws Exception {
        CompletableFuture<Void> subscribed = new CompletableFuture<>();
        var seen = Reactive.mono(() -> {
                    MDC.put("note", "the task's");
                    Weft.await(subscribed);
                    return true;
                })
                .map(done -> String.valueOf(MDC.get("note")))
                .toFuture();
        subscribed.complete(null);
        assertThat(Apps.get(seen)).isEqualTo("null");

        Source<Integer> noting = Source.of(out -> {
            MDC.put("note", "the task's");
            out.yield(1);
        });
        assertThat(Reactive.flux(noting)
                        .map(one -> String.valueOf(MDC.get("note")))
                        .blockLast())
                .isEqualTo("null");
    }

    @Test
    void contextReachesChildTasks() {
        Mono<String> inChild = Reactive.mono(() ->
                Weft.scoped(scope -> scope.async(() -> Reactive.await(TENANT)).await()));
        assertThat(inChild.contextWrite(Context.of("tenant", "north")).block()).isEqualTo("north");
    }

    @Test
    void contextCrossesStreamsBothWays() {
        Source<String> tenants = Reactive.source(TENANT.repeat(1)).buffer(1).map(each -> each + Reactive.await(TENANT));
        assertThat(Reactive.flux(tenants)
                        .contextWrite(Context.of("tenant", "n"))
                        .collectList()
                        .block())
                .containsExactly("nn", "nn");
    }

    @Test
    void cancellationCrossesStreamsBothWays() throws Exception {
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        Flux<Integer> endless = Flux.range(0, Integer.MAX_VALUE).doOnCancel(() -> cancelled.complete(null));
        assertThat(Reactive.flux(Reactive.source(endless)).take(3).collectList().block())
                .containsExactly(0, 1, 2);
        Apps.get(cancelled);
    }

    @Test
    void threadLocalsThatMicrometerKnowsCrossBothWays() {
        ThreadLocal<String> local = new ThreadLocal<>();
        ContextRegistry.getInstance().registerThreadLocalAccessor("tenant", local);
        try {
            Mono<String> both = Reactive.mono(() -> {
                Weft.yieldNow();
                local.set(local.get() + "-east");
                return Reactive.await(TENANT);
            });
            assertThat(both.contextWrite(Context.of("tenant", "north")).block()).isEqualTo("north-east");
            assertThat(local.get()).isNull();
        } finally {
            ContextRegistry.getInstance().removeThreadLocalAccessor("tenant");
        }
    }
}
