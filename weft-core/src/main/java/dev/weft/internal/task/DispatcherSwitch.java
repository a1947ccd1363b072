package dev.weft.internal.task;

import dev.weft.SuspendingFunction;
import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.WorkStealingPool;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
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
        if (job.keepsThread(Strand.current())) {
            return fromKeptThread(job, executor, body);
        }
        Executor home = job.context.executor();
        Context away = job.context.on(executor);
        try {
            if (away != job.context) {
                depart(job, away);
                job.check();
            }
            return body.get();
        } finally {
            if (job.context.executor() != home) {
                job.context = job.context.onResolved(home);
                job.park(Pause.RETURN);
            }
        }
    }

    /** Neither {@code cpu()} nor a simulation keeps a job waiting for long, so there it need not be able to turn back. */
    @Suspends
    @Frameless
    private static void depart(Job job, Context away) {
        if (job instanceof TaskJob<?> task
                && away.environment() == Environment.REAL
                && !(away.executor() instanceof WorkStealingPool)) {
            job.park(new Departure(task, away));
            return;
        }
        job.context = away;
        job.park(Pause.DEPART);
    }

    /** Runs a body as a task of its own, for {@code Weft.run} and {@code Weft.call}. */
    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T asTask(
            Executor executor, SuspendingSupplier<T, E> body) throws E {
        return inChild(Job.checkpoint(Strand.current()), executor, body);
    }

    /** The body runs in place if that is as good as moving, since it then keeps the thread's transaction and locks. */
    @Suspends
    private static <T extends @Nullable Object, E extends Throwable> T fromKeptThread(
            Job job, Executor executor, SuspendingSupplier<T, E> body) throws E {
        Context home = job.context;
        Context away = home.on(executor);
        if (executor != SharedPools.io()) {
            if (away == home && job instanceof TaskJob) {
                return body.get();
            }
            return inPlaceOf(job, executor, body);
        }
        ThreadState thread = ThreadState.current();
        boolean aside = thread.stepAside();
        job.context = away;
        try {
            return body.get();
        } finally {
            job.context = home;
            if (aside) {
                thread.stepBack();
            }
        }
    }

    /** Has a child run the body with the job's own mirrored values and thread-locals, and gives them back afterwards. */
    @Suspends
    private static <T extends @Nullable Object> T inPlaceOf(Job job, Executor executor, SuspendingSupplier<T, ?> body) {
        ThreadState thread = ThreadState.current();
        if (thread.running != job) {
            return inChild(job, SharedPools.cpu(), () -> on(executor, body));
        }
        thread.withdraw();
        try {
            // The child starts on cpu(), so that it can be cancelled while it waits for a busy executor.
            return inChild(job, SharedPools.cpu(), () -> {
                Job child = Job.of(Strand.current());
                borrow(child, job.context.bindings(), job.threadLocals());
                try {
                    return on(executor, body);
                } finally {
                    job.setThreadLocals(child.threadLocals());
                    borrow(child, null, null);
                }
            });
        } finally {
            thread.install(job);
        }
    }

    private static void borrow(Job child, @Nullable Bindings bindings, @Nullable TaskThreadLocals threadLocals) {
        child.context = child.context.with(bindings);
        child.setThreadLocals(threadLocals);
        ThreadState.current().install(child);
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
