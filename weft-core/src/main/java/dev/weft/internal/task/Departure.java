package dev.weft.internal.task;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Wait;
import dev.weft.internal.pool.Rejectable;
import dev.weft.internal.pool.Submissions;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A task's wait for a thread of the dispatcher that {@code Weft.on} moves it to. That dispatcher may be busy for long,
 * so the task stays at home until a thread really comes for it, and cancellation can end the wait.
 */
public final class Departure extends Wait<@Nullable Void> implements Rejectable {
    @SuppressWarnings("rawtypes") // A class literal is raw.
    private static final AtomicReferenceFieldUpdater<Departure, @Nullable TaskJob> TASK =
            AtomicReferenceFieldUpdater.newUpdater(Departure.class, TaskJob.class, "task");

    private final Context away;

    /** Whoever takes it ends the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable TaskJob<?> task;

    private @Nullable Throwable refusal;

    Departure(TaskJob<?> task, Context away) {
        TASK.lazySet(this, task);
        this.away = away;
    }

    public Executor destination() {
        return away.executor();
    }

    /** Asks for the thread. The task has parked by now, so that the thread can take it over however soon it comes. */
    void submit() {
        try {
            Submissions.execute(away.executor(), this);
        } catch (Throwable refused) {
            reject(refused);
        }
    }

    private @Nullable TaskJob<?> take() {
        return TASK.getAndSet(this, null);
    }

    @Override
    public void run() {
        TaskJob<?> taken = take();
        if (taken != null) {
            taken.context = away;
            if (taken.resumeHere()) {
                taken.run();
            }
        }
    }

    @Override
    public void reject(Throwable reason) {
        TaskJob<?> taken = take();
        if (taken != null) {
            refusal = reason;
            taken.resume();
        }
    }

    @Override
    public boolean withdraw() {
        return take() != null;
    }

    @Override
    protected @Nullable Void result() {
        if (refusal != null) {
            throw Failures.propagate(refusal);
        }
        return null;
    }

    @Override
    public boolean commits() {
        return false;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.OUTSIDE;
    }

    @Override
    public String toString() {
        return "its turn on another dispatcher";
    }
}
