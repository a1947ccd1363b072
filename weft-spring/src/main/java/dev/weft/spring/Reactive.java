package dev.weft.spring;

import static java.util.Objects.requireNonNull;

import dev.weft.Source;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.spring.internal.reactor.MonoWait;
import dev.weft.spring.internal.reactor.Streams;
import dev.weft.spring.internal.reactor.TaskContexts;
import dev.weft.spring.internal.reactor.TaskPublisher;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Joins Reactor to suspending code, in both directions. Cancellation and Reactor's context cross with each call. A future or
 * a {@code Flow.Publisher} has no place for that context.
 *
 * <pre>{@code
 * reactor.core.publisher.Mono<String> greeting = Reactive.mono(() -> {
 *     String name = Reactive.await(reactor.core.publisher.Mono.just("Ada"));
 *     return "Hello, " + name;
 * });
 * }</pre>
 */
public final class Reactive {
    private Reactive() {}

    /**
     * Subscribes with {@link #context}, and waits for the value; null if there is none. Cancellation ends the wait and
     * cancels the subscription. An error is thrown as it is if unchecked, and in a {@link java.util.concurrent.CompletionException} if checked.
     */
    @Suspends
    public static <T> @Nullable T await(Mono<T> mono) {
        return MonoWait.await(requireNonNull(mono, "mono"));
    }

    /**
     * A source that subscribes each time that it runs, with the {@link #context} of the task that runs it. It keeps up to
     * 256 elements requested ahead of the consumer. Stopping early cancels the subscription.
     */
    public static <T> Source<T> source(Publisher<? extends T> publisher) {
        return Streams.source(requireNonNull(publisher, "publisher"));
    }

    /**
     * Runs the body for each subscriber, in a task on {@link dev.weft.Dispatchers#cpu()} that has the subscriber's context. A null
     * result completes the {@code Mono} empty. Cancelling the subscription cancels the task.
     */
    public static <T> Mono<T> mono(SuspendingSupplier<? extends @Nullable T, ?> body) {
        requireNonNull(body, "body");
        return new TaskPublisher.One<>(TaskContexts.<T>mono(body));
    }

    /**
     * Runs the source for each subscriber, in a task on {@link dev.weft.Dispatchers#cpu()} that has the subscriber's context. It
     * keeps up to 32 elements ready ahead of demand. Cancelling the subscription cancels the task. A null element is an error.
     */
    public static <T> Flux<T> flux(Source<? extends T> source) {
        return new TaskPublisher.Many<>(Streams.<T>sharable(requireNonNull(source, "source")));
    }

    /**
     * The context that {@link #await} and {@link #source} subscribe with: that of the request or subscriber that started
     * this task, with the current observation and the other thread-locals that Micrometer knows. Plain code may ask too.
     */
    public static ContextView context() {
        return TaskContexts.current();
    }
}
