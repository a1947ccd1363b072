package dev.weft.internal.stream;

import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Failures;
import dev.weft.internal.wait.AwaitableWait;
import dev.weft.internal.wait.BuiltInAwaitable;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source that comes from a publisher, and that run's wait for the next signal. It is a wait of its own kind so
 * that a simulation can tell that it depends on the outside. The numbers are those of the Reactive Streams rules.
 *
 * <p>Fields are written under the monitor, and nobody is called under it.
 */
public final class SourceSubscriber<T> implements Flow.Subscriber<T>, BuiltInAwaitable<@Nullable T> {
    private volatile Flow.@Nullable Subscription subscription;
    private volatile @Nullable Throwable failure;
    private @Nullable T element;
    private @Nullable Handle waiter;

    /** Whether the run has learned of the subscription. */
    private boolean subscribed;

    /** Whether the publisher or the run has ended, after which signals are ignored. */
    private boolean ended;

    @Suspends
    public static <T> void drain(Flow.Publisher<? extends T> publisher, CheckedEmitter<T> out) throws Throwable {
        SourceSubscriber<T> subscriber = new SourceSubscriber<>();
        try {
            publisher.subscribe(subscriber);
            subscriber.drainTo(out);
        } catch (Throwable thrown) {
            Throwable ahead = subscriber.stop();
            // That the publisher was cancelled too is nothing to a run that has stopped.
            throw ahead == null || ahead instanceof CancellationException
                    ? thrown
                    : Failures.merge(thrown, Failures.wrap(ahead));
        }
        Throwable failure = subscriber.stop();
        if (failure != null) {
            throw failure;
        }
    }

    /** Only this task calls the subscription, so those calls are serial (2.7). */
    @Suspends
    private void drainTo(CheckedEmitter<T> out) {
        AwaitableWait.await(this);
        Flow.Subscription taken = subscription;
        while (taken != null) {
            taken.request(1);
            T next = AwaitableWait.await(this);
            if (next == null) {
                break;
            }
            out.deliver(next);
        }
    }

    /** Returns the failure that came before this, if any. One that comes later may be the cancellation's own doing. */
    private @Nullable Throwable stop() {
        synchronized (this) {
            ended = true;
            waiter = null;
        }
        Flow.Subscription taken = subscription;
        if (taken != null) {
            taken.cancel();
        }
        return failure;
    }

    /** The wait is inside a simulation only if the publisher is a source that runs in the same one. */
    @Override
    public Reach reach(Environment environment) {
        return Reach.insideIf(subscription instanceof SourceSubscription<?> own && own.runsIn(environment));
    }

    // The wait: first for the subscription, and then for each element. It gives null for anything but an element.

    @Override
    public synchronized boolean isReady() {
        return ended || (subscribed ? element != null : subscription != null);
    }

    @Override
    public void onSuspend(Handle handle) {
        synchronized (this) {
            waiter = handle;
        }
        wakeIfReady();
    }

    private void wakeIfReady() {
        Handle woken;
        synchronized (this) {
            woken = waiter;
            if (woken == null || !isReady()) {
                return;
            }
            waiter = null;
        }
        woken.resume();
    }

    @Override
    public synchronized @Nullable T onResume() {
        if (!subscribed) {
            subscribed = true;
            return null;
        }
        T taken = element;
        element = null;
        return taken;
    }

    @Override
    public boolean onCancel() {
        return true;
    }

    @Override
    public String toString() {
        return "a publisher";
    }

    // The signals.

    /** One that comes after the run has ended is cancelled, as is a second (2.5). */
    @Override
    public void onSubscribe(Flow.Subscription offered) {
        Objects.requireNonNull(offered, "subscription");
        boolean wanted;
        synchronized (this) {
            wanted = !ended && subscription == null;
            if (wanted) {
                subscription = offered;
            }
        }
        if (wanted) {
            wakeIfReady();
        } else {
            offered.cancel();
        }
    }

    @Override
    public void onNext(T next) {
        Objects.requireNonNull(next, "element");
        boolean overflows;
        synchronized (this) {
            overflows = element != null;
            if (!overflows && !ended) {
                element = next;
            }
        }
        if (overflows) {
            end(new IllegalStateException("The publisher sent more elements than were requested"));
        } else {
            wakeIfReady();
        }
    }

    @Override
    public void onError(Throwable thrown) {
        end(Objects.requireNonNull(thrown, "failure"));
    }

    @Override
    public void onComplete() {
        end(null);
    }

    private void end(@Nullable Throwable thrown) {
        synchronized (this) {
            if (!ended) {
                ended = true;
                failure = thrown;
            }
        }
        wakeIfReady();
    }
}
