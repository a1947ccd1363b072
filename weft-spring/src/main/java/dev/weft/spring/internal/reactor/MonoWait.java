package dev.weft.spring.internal.reactor;

import dev.weft.Callback;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** One task's wait for a {@code Mono}. */
public final class MonoWait<T> implements CoreSubscriber<T> {
    private final Callback<@Nullable T> callback;
    private final Context context = TaskContexts.current();

    /** Whoever takes it out, the last signal or a cancellation, must deliver or discard it. */
    private final AtomicReference<@Nullable T> value = new AtomicReference<>();

    private volatile boolean cancelled;

    private MonoWait(Callback<@Nullable T> callback) {
        this.callback = callback;
    }

    @Suspends
    public static <T> @Nullable T await(Mono<T> mono) {
        return Weft.<@Nullable T, RuntimeException>suspend(callback -> mono.subscribe(new MonoWait<T>(callback)));
    }

    @Override
    public Context currentContext() {
        return context;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        callback.onCancel(() -> {
            cancelled = true;
            subscription.cancel();
            discardValue();
        });
        subscription.request(Long.MAX_VALUE);
    }

    /** The task goes on only at the last signal, as after {@code block()}, so that the publisher has finished its work. */
    @Override
    public void onNext(T element) {
        value.set(element);
        if (cancelled) {
            discardValue();
        }
    }

    @Override
    public void onComplete() {
        T result = value.getAndSet(null);
        if (!callback.resume(result)) {
            Operators.onDiscard(result, context);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!callback.fail(failure)) {
            Operators.onErrorDropped(failure, context);
        }
    }

    private void discardValue() {
        Operators.onDiscard(value.getAndSet(null), context);
    }
}
