package dev.weft;

import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs a body on another dispatcher. */
@Direct
final class Hops {
    private Hops() {}

    @Suspends
    static <T extends @Nullable Object, E extends Throwable> T on(Executor executor, SuspendingSupplier<T, E> body)
            throws E {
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
        try {
            // The form with a result, since cancellation must not be thrown over the outcome.
            Weft.scoped(scope -> scope.launch(executor, () -> {
                try {
                    outcome.value = body.get();
                } catch (Throwable thrown) {
                    outcome.failure = thrown;
                }
            }));
        } catch (RuntimeException | Error rejection) {
            outcome.failure = Failures.merge(outcome.failure, rejection);
        }
        if (outcome.failure != null) {
            throw Strand.<RuntimeException>rethrow(Crossings.awaited(outcome.failure, job));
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
