package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Guard;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.task.Regions;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Durations;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The operators that act on how a source ends. */
@Direct
public final class Recovery {
    private Recovery() {}

    /**
     * Returns the exception that the source's own code threw. A checked one has been put in a
     * {@link CompletionException}, or a subclass, if it came from another task or through a nested {@code forEach}.
     * This is the one place where streams take that wrapper off. Whatever was suppressed on the wrapper moves to the
     * exception.
     */
    static Throwable unwrap(Throwable thrown) {
        if (thrown instanceof CompletionException wrapper) {
            try {
                return Failures.unwrap(wrapper, Exception.class);
            } catch (Exception cause) {
                return cause;
            }
        }
        return thrown;
    }

    /** Whether a run failed by itself, while the sink under the guard still wanted elements. */
    static boolean isUpstreams(Throwable thrown, Guard guard, Job job) {
        return !(thrown instanceof Cancelled) && !guard.isClosed() && !Cancellation.isComingFor(job, job.region);
    }

    /**
     * Runs an action ahead of a failure, which the caller then throws. If the action fails too, that is suppressed on
     * it.
     */
    @Suspends
    static void runBeforeThrowing(Throwable failure, SuspendingRunnable<?> action) {
        try {
            action.run();
        } catch (Throwable thrown) {
            Throwable real = Failures.absorb(thrown);
            if (real != null && real != failure) {
                Failures.merge(failure, real);
            }
        }
    }

    /** The policy gives the wait after a numbered attempt's failure, or nothing to give up. */
    public static <T extends @Nullable Object> Producer<T> retry(
            Producer<T> upstream, BiFunction<Integer, Exception, Optional<Duration>> policy) {
        return Producer.<T>suspending(sink -> {
            Job job = Job.of(Strand.current());
            Guard guard = new Guard();
            for (int attempt = 1; ; attempt++) {
                try {
                    return Producer.run(upstream, guard.watch(sink));
                } catch (Exception thrown) {
                    Optional<Duration> delay =
                            isUpstreams(thrown, guard, job) && unwrap(thrown) instanceof Exception cause
                                    ? policy.apply(attempt, cause)
                                    : Optional.empty();
                    if (delay.isEmpty()) {
                        throw thrown;
                    }
                    Timed.sleep(Durations.toNanos(delay.get(), "delay"));
                }
            }
        });
    }

    public static <T extends @Nullable Object, X extends Exception> Producer<T> recover(
            Producer<T> upstream, Class<X> type, SuspendingFunction<X, Producer<T>, ?> fallback) {
        return Producer.<T>suspending(sink -> {
            Guard guard = new Guard();
            try {
                return Producer.run(upstream, guard.watch(sink));
            } catch (Exception thrown) {
                if (!isUpstreams(thrown, guard, Job.of(Strand.current())) || !type.isInstance(unwrap(thrown))) {
                    throw thrown;
                }
                return Producer.run(fallback.apply(type.cast(unwrap(thrown))), sink);
            }
        });
    }

    public static <T extends @Nullable Object> Producer<T> onCompletion(
            Producer<T> upstream, SuspendingConsumer<@Nullable Throwable, ?> action) {
        return Producer.<T>suspending(sink -> {
            Stop stop;
            try {
                stop = Producer.run(upstream, sink);
            } catch (Throwable thrown) {
                runBeforeThrowing(thrown, () -> runShielded(action, unwrap(thrown)));
                throw thrown;
            }
            runShielded(action, stop == null ? null : new Cancelled("The consumer wants no more elements"));
            return stop;
        });
    }

    @Suspends
    private static void runShielded(SuspendingConsumer<@Nullable Throwable, ?> action, @Nullable Throwable cause)
            throws Throwable {
        Regions.shield(Bodies.<Throwable>returningNull(() -> action.accept(cause)));
    }
}
