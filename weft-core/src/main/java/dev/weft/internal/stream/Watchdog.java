package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.TimeoutCanceller;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Relay;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code timeout}. The source runs in the consumer's task, in a region that a timer cancels.
 *
 * <p>An element does not move the timer, but only notes when the wait for the next began. A timer that finds time left
 * sets itself again. One that finds the consumer at work lapses, and the next wait sets it.
 */
@Direct
final class Watchdog<T extends @Nullable Object> extends Relay<T> {
    @SuppressWarnings("rawtypes")
    private static final AtomicLongFieldUpdater<Watchdog> STATE =
            AtomicLongFieldUpdater.newUpdater(Watchdog.class, "state");

    private static final long NOT_WAITING = -1;

    /** Not waiting, and with no timer set. */
    private static final long LAPSED = -2;

    private static final long EXPIRED = -3;
    private static final long CLOSED = -4;

    private final Job job;
    private final Environment environment;
    private final Region region;
    private final long limit;
    private final long origin;

    /** Its action and {@link #close} hold this object's monitor, so that it cannot set itself after the run. */
    private final Timer timer = new Timer(this::onTimer);

    /** When the current wait began, in nanoseconds from the origin; or one of the constants. */
    private volatile long state;

    Watchdog(Sink<T> next, Job job, long limit) {
        super(next);
        this.job = job;
        this.environment = job.context.environment();
        this.region = new Region(job, false);
        this.limit = limit;
        this.origin = environment.nanoTime();
    }

    /** Runs the source through this. Cancellation unwinds it. */
    @Suspends
    @Nullable
    Stop watch(Producer<T> upstream) throws Throwable {
        Stop stop = null;
        Throwable failure = null;
        region.enter(job);
        try {
            environment.schedule(timer, limit);
            if (region.isDeep()) {
                job.park(Pause.UNWIND);
            }
            stop = Producer.run(upstream, this);
        } catch (Throwable thrown) {
            failure = thrown;
        }
        region.exit(job);
        if (close() && !(failure != null && Cancellation.isComingFor(job, job.region))) {
            Throwable timedOut = new TimedOutException(Duration.ofNanos(limit));
            Throwable real = Failures.absorb(failure);
            throw real == null ? timedOut : Failures.merge(timedOut, real);
        }
        if (failure != null) {
            throw failure;
        }
        return stop;
    }

    @Override
    public @Nullable Rest push(T element, Strand strand) throws Throwable {
        endWait();
        Rest rest;
        try {
            rest = next.push(element, strand);
        } catch (Cancelled cancelled) {
            throw waitAfter(cancelled);
        }
        if (rest == null) {
            beginWait();
        }
        return rest == null || rest instanceof Stop ? rest : () -> finishPush(rest);
    }

    @Suspends
    private @Nullable Stop finishPush(Rest rest) throws Throwable {
        try {
            Stop stop = Rest.finish(rest);
            if (stop == null) {
                beginWait();
            }
            return stop;
        } catch (Cancelled cancelled) {
            throw waitAfter(cancelled);
        }
    }

    /** The cause may be only a timeout that the source's body put around its yield, and such a body goes on. */
    private Cancelled waitAfter(Cancelled cancelled) {
        beginWait();
        return cancelled;
    }

    private void beginWait() {
        if (STATE.getAndSet(this, elapsed()) == LAPSED) {
            environment.schedule(timer, limit);
        }
    }

    /** Refuses an element that has come too late. */
    private void endWait() {
        long since = state;
        if (since == EXPIRED || !STATE.compareAndSet(this, since, NOT_WAITING)) {
            Cancellation.cancel(region);
            throw new Cancelled();
        }
    }

    private void onTimer() {
        if (tryExpire()) {
            new TimeoutCanceller(region).run();
        }
    }

    private synchronized boolean tryExpire() {
        for (long since = state; since != CLOSED; since = state) {
            long left = since == NOT_WAITING ? 0 : limit - (elapsed() - since);
            if (left > 0) {
                environment.schedule(timer, left);
                break;
            }
            if (STATE.compareAndSet(this, since, since == NOT_WAITING ? LAPSED : EXPIRED)) {
                return since != NOT_WAITING;
            }
        }
        return false;
    }

    /** Returns true if the time ran out. */
    private synchronized boolean close() {
        environment.cancel(timer);
        boolean expired = state == EXPIRED;
        STATE.lazySet(this, CLOSED);
        return expired;
    }

    private long elapsed() {
        return environment.nanoTime() - origin;
    }
}
