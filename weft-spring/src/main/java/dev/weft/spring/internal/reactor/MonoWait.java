package dev.weft.spring.internal.reactor;

import dev.weft.Callback;
import dev.weft.Suspends;
import dev.weft.Weft;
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
    private @Nullable T value;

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
        callback.onCancel(subscription::cancel);
        subscription.request(Long.MAX_VALUE);
    }

    /** The task goes on only at the last signal, as after {@code block()}, so that the publisher has finished its work. */
    @Override
    public void onNext(T element) {
        value = element;
    }

    @Override
    public void onComplete() {
        if (!callback.resume(value)) {
            Operators.onDiscard(value, context);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!callback.fail(failure)) {
            Operators.onErrorDropped(failure, context);
        }
    }
}
