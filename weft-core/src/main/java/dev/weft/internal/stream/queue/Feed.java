package dev.weft.internal.stream.queue;

import dev.weft.Cancelled;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Failures;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that produce elements for one run of an operator. A producer's failure is held back until the consumer has
 * taken what came before it. If the consumer stops first the failure is still thrown, and if the consumer fails it is
 * suppressed on that failure.
 */
public final class Feed {
    /** The consumer's side, which starts the producers and returns the sink's stop, if any. */
    public interface Body {
        @Suspends
        @Nullable
        Stop run(Feed feed) throws Throwable;
    }

    @SuppressWarnings("NullAway.Init")
    private ScopeState scope;

    private @Nullable Stop stop;

    /** Written under the monitor. */
    private volatile @Nullable Throwable failure;

    private Feed() {}

    /** Runs the consumer's side, and returns once every producer has ended. A stop or a cancellation cancels them. */
    @Suspends
    public static @Nullable Stop run(Body body) throws Throwable {
        Feed feed = new Feed();
        try {
            Regions.scope(scope -> {
                feed.scope = scope;
                feed.stop = body.run(feed);
                if (feed.stop != null) {
                    scope.cancel();
                }
            });
        } catch (Throwable thrown) {
            Throwable held = feed.takeFailure();
            throw held == null ? thrown : Failures.merge(thrown, Failures.wrap(held));
        }
        Throwable held = feed.takeFailure();
        if (held != null) {
            throw held;
        }
        return feed.stop;
    }

    /**
     * The scope that the consumer and the producers run in. The failure of a task that is started there is not held.
     */
    public ScopeState scope() {
        return scope;
    }

    /** Starts a task that runs a producer into a lane, and then closes it. */
    public <T extends @Nullable Object> void fill(Lane<T> lane, Producer<T> producer) {
        launch(null, () -> Producer.run(producer, lane), lane::close);
    }

    /**
     * Starts a producing task.
     *
     * @param executor null for the consumer's dispatcher
     * @param atEnd runs however the task's body ends, after any failure has been recorded
     */
    public TaskJob<?> launch(@Nullable Executor executor, SuspendingRunnable<?> producer, Runnable atEnd) {
        SuspendingRunnable<RuntimeException> task = () -> {
            try {
                runToEnd(scope, producer);
            } catch (Cancelled cancelled) {
                throw cancelled;
            } catch (Throwable thrown) {
                hold(thrown);
            } finally {
                atEnd.run();
            }
        };
        return scope.<@Nullable Void>start(null, executor, task, false);
    }

    /**
     * Runs a producer in a task of the scope. If that task alone is cancelled, it fails, since its consumer would
     * otherwise take the elements so far for all of them.
     */
    @Suspends
    public static void runToEnd(ScopeState scope, SuspendingRunnable<?> producer) throws Throwable {
        try {
            producer.run();
        } catch (Cancelled cancelled) {
            if (Cancellation.isComingFor(Objects.requireNonNull(scope.owner), scope)) {
                throw cancelled;
            }
            Throwable real = Failures.absorb(cancelled);
            throw real != null ? real : new CancellationException("The task that ran the source was cancelled");
        }
    }

    private synchronized void hold(Throwable thrown) {
        failure = Failures.merge(failure, thrown);
    }

    /** Returns the producers' failure, if any, which the caller must then throw. They must all have ended. */
    public @Nullable Throwable takeFailure() {
        Throwable held = failure;
        if (held != null) {
            failure = null;
        }
        return held;
    }
}
