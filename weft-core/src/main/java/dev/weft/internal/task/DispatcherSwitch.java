package dev.weft.internal.task;

import dev.weft.SuspendingFunction;
import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs a body on another dispatcher. */
@Direct
public final class DispatcherSwitch {
    private DispatcherSwitch() {}

    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T on(
            Executor executor, SuspendingSupplier<T, E> body) throws E {
        Bodies.requireWoven(body);
        Job job = Job.checkpoint(Strand.current());
        if (job instanceof ThreadJob) {
            return inChild(job, executor, body);
        }
        Executor home = job.context.executor();
        Context away = job.context.on(executor);
        try {
            if (away != job.context) {
                job.context = away;
                job.park(Pause.DEPART);
            }
            return body.get();
        } finally {
            if (job.context.executor() != home) {
                job.context = job.context.onResolved(home);
                job.park(Pause.RETURN);
            }
        }
    }

    /** A thread cannot move, so a task takes its place; but the body's outcome comes back as if it had run here. */
    @Suspends
    @SuppressWarnings("NullAway")
    private static <T extends @Nullable Object> T inChild(Job job, Executor executor, SuspendingSupplier<T, ?> body) {
        Outcome<T> outcome = new Outcome<>();
        SuspendingRunnable<RuntimeException> child = () -> {
            try {
                outcome.value = body.get();
            } catch (Throwable thrown) {
                outcome.failure = thrown;
            }
        };
        SuspendingFunction<ScopeState, Object, RuntimeException> startChild =
                scope -> scope.start(null, Objects.requireNonNull(executor, "executor"), child, false);
        try {
            // A scope with a result does not throw Cancelled once its child has finished, so the outcome is kept.
            Regions.<Object>scope(null, null, startChild, true);
        } catch (RuntimeException | Error rejection) {
            outcome.failure = Failures.merge(outcome.failure, rejection);
        }
        if (outcome.failure != null) {
            throw Strand.<RuntimeException>rethrow(AsyncTraces.awaited(outcome.failure, job));
        }
        return outcome.value;
    }

    private static final class Outcome<T extends @Nullable Object> {
        @Nullable
        T value;

        @Nullable
        Throwable failure;
    }
}
