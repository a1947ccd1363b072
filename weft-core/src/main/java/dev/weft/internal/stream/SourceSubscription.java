package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.internal.task.ScopeState;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source for a subscriber. The task starts after {@code onSubscribe} has returned and makes every {@code
 * onNext}, and the last signal follows the task's end; so signals are serial, and {@code request} never recurses. The
 * numbers are those of the Reactive Streams rules.
 *
 * <p>The task waits for demand with an element in hand, not before producing it. That is how it finds the source's end
 * without a request for more.
 */
public final class SourceSubscription<T extends @Nullable Object> implements Flow.Subscription {
    /** Null once it is to hear no more, so that it can be collected (3.13). */
    private final AtomicReference<Flow.@Nullable Subscriber<? super T>> subscriber;

    /** How many elements have been requested in all. It stays at the largest long once it gets there. */
    private final AtomicLong demand = new AtomicLong();

    private final Signal requested = new Signal("a subscriber's request");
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
            Producer.run(producer, new Sender());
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

    /** Gives each element to the subscriber, once that has asked for it. */
    private final class Sender extends Sink<T> {
        private long sent;

        @Override
        public @Nullable Rest push(T element, Strand strand) {
            Objects.requireNonNull(element, "A publisher cannot give a null element");
            Flow.Subscriber<? super T> target = subscriber.get();
            if (target == null || scope.isCancelled()) {
                throw new Cancelled();
            }
            if (sent == demand.get()) {
                return () -> {
                    while (sent == demand.get()) {
                        requested.await();
                    }
                    return Sinks.deliver(this, element);
                };
            }
            sent++;
            try {
                target.onNext(element);
            } catch (Throwable thrown) {
                subscriberFailed(thrown);
            }
            return null;
        }
    }

    private void end(@Nullable Throwable thrown) {
        Throwable failure = thrown == null ? interruption : Recovery.unwrap(thrown);
        Flow.Subscriber<? super T> target = subscriber.getAndSet(null);
        if (target != null) {
            Uncaught.run(failure == null ? target::onComplete : () -> target.onError(failure));
        } else if (thrown != null) {
            Uncaught.report(thrown);
        }
    }

    /** It may not throw (2.13), so there is nobody to tell but the thread. */
    private void subscriberFailed(Throwable thrown) {
        cancel();
        Uncaught.report(thrown);
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            demand.accumulateAndGet(count, (total, more) -> total + more < 0 ? Long.MAX_VALUE : total + more);
            requested.raise();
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
