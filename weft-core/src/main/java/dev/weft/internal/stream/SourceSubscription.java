package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.internal.task.ScopeState;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source for a subscriber. The task starts after {@code onSubscribe} has returned and makes every {@code
 * onNext}, and the last signal follows the task's end; so signals are serial, and {@code request} never recurses. The
 * numbers are those of the Reactive Streams rules.
 */
public final class SourceSubscription<T extends @Nullable Object> implements Flow.Subscription {
    /** Null once it is to hear no more, so that it can be collected (3.13). */
    private final AtomicReference<Flow.@Nullable Subscriber<? super T>> subscriber;

    private final AtomicLong demand = new AtomicLong();
    private final ChannelState requested = ChannelState.conflated();
    private final ScopeState scope;

    /** Why the task was cancelled, for a subscriber that still listens. It is no failure of the source. */
    private volatile @Nullable RuntimeException interruption;

    private SourceSubscription(Executor executor, Flow.Subscriber<? super T> subscriber) {
        this.subscriber = new AtomicReference<>(subscriber);
        this.scope = ScopeState.open(executor, this::end);
    }

    public static <T extends @Nullable Object> void start(
            Producer<T> producer, Executor executor, Flow.Subscriber<? super T> subscriber) {
        var subscription = new SourceSubscription<T>(executor, Objects.requireNonNull(subscriber, "subscriber"));
        try {
            subscriber.onSubscribe(subscription);
        } catch (Throwable thrown) {
            subscription.subscriberFailed(thrown);
            return;
        }
        subscription.scope.launch(() -> subscription.run(producer));
        subscription.scope.seal();
    }

    boolean runsIn(Environment environment) {
        return scope.context.environment() == environment;
    }

    /** A failure, the executor's refusal included, reaches {@link #end} by way of the scope. */
    @Suspends
    private void run(Producer<T> producer) throws Throwable {
        try {
            awaitDemand();
            producer.run(element -> {
                // There is demand already, unless the body timed its last yield out.
                awaitDemand();
                emit(Objects.requireNonNull(element, "A publisher cannot give a null element"));
                awaitDemand();
            });
        } catch (Cancelled cancelled) {
            Throwable real = Failures.absorb(cancelled);
            if (real != null) {
                throw real;
            }
            if (!scope.isCancelled()) {
                interruption = new CancellationException("The task that ran the source was cancelled");
            }
        }
        end(null);
    }

    @Suspends
    private void awaitDemand() {
        while (demand.get() == 0 && !scope.isCancelled()) {
            requested.receive();
        }
        if (scope.isCancelled()) {
            throw new Cancelled();
        }
    }

    private void emit(T element) {
        demand.updateAndGet(left -> left == Long.MAX_VALUE ? left : left - 1);
        Flow.Subscriber<? super T> target = subscriber.get();
        if (target != null) {
            try {
                target.onNext(element);
            } catch (Throwable thrown) {
                subscriberFailed(thrown);
            }
        }
    }

    private void end(@Nullable Throwable thrown) {
        Throwable failure = thrown == null ? interruption : unwrap(thrown);
        Flow.Subscriber<? super T> target = subscriber.getAndSet(null);
        if (target != null) {
            Uncaught.run(failure == null ? target::onComplete : () -> target.onError(failure));
        } else if (thrown != null) {
            Uncaught.report(thrown);
        }
    }

    private static Throwable unwrap(Throwable thrown) {
        Throwable cause = thrown.getCause();
        return thrown instanceof CompletionException && cause != null && thrown.getSuppressed().length == 0
                ? cause
                : thrown;
    }

    /** It may not throw (2.13), so there is nobody to tell but the thread. */
    private void subscriberFailed(Throwable thrown) {
        cancel();
        Uncaught.report(thrown);
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            demand.accumulateAndGet(count, (left, more) -> left + more < 0 ? Long.MAX_VALUE : left + more);
            requested.trySend(true);
        } else {
            interruption = new IllegalArgumentException("A request must be positive (rule 3.9), but is " + count);
            scope.cancel();
        }
    }

    @Override
    public void cancel() {
        subscriber.set(null);
        scope.cancel();
    }
}
