package dev.weft.internal.task;

import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Parking;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** A job's wait for a task to end. */
public final class TaskWait<T extends @Nullable Object> extends Joiner<@Nullable T> {
    private final Job job;
    private final TaskJob<T> task;
    private final boolean wantsOutcome;

    private TaskWait(Job job, TaskJob<T> task, boolean wantsOutcome) {
        this.job = job;
        this.task = task;
        this.wantsOutcome = wantsOutcome;
    }

    /** Waits for a task, and returns its result or throws its failure. Cancelling the caller ends only the wait. */
    @Suspends
    @Frameless
    @SuppressWarnings("NullAway")
    public static <T extends @Nullable Object> T await(TaskJob<T> task) {
        Job job = Job.checkpoint(Strand.current());

        if (task.has(Parking.DONE)) {
            return job.ready(task.outcome(job));
        }
        return job.park(of(job, task, true));
    }

    /** Waits for a task to end, however it does. Cancelling the caller ends only the wait. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> void join(TaskJob<T> task) {
        Job job = Job.checkpoint(Strand.current());
        job.park(of(job, task, false));
    }

    private static <T extends @Nullable Object> TaskWait<T> of(Job job, TaskJob<T> task, boolean wantsOutcome) {
        if (job == task) {
            throw new IllegalStateException(task + " cannot wait for itself");
        }
        task.demand();
        return new TaskWait<>(job, task, wantsOutcome);
    }

    @Override
    public void register(Job waiter) {
        if (!task.addJoiner(this)) {
            fire();
        }
    }

    @Override
    protected void fire() {
        job.resume();
    }

    @Override
    public boolean withdraw() {
        return task.removeJoiner(this);
    }

    @Override
    protected @Nullable T result() {
        return wantsOutcome ? task.outcome(job) : null;
    }

    @Override
    public boolean isPassive() {
        return true;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.insideIf(task.context.environment() == environment);
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
