package dev.weft;

import org.jspecify.annotations.Nullable;

/** A job's wait for a task to end. */
final class TaskWait<T extends @Nullable Object> extends Joiner<@Nullable T> {
    private final Job job;
    final TaskJob<T> task;
    private final boolean wantsOutcome;

    private TaskWait(Job job, TaskJob<T> task, boolean wantsOutcome) {
        this.job = job;
        this.task = task;
        this.wantsOutcome = wantsOutcome;
    }

    static <T extends @Nullable Object> TaskWait<T> of(Job job, TaskJob<T> task, boolean wantsOutcome) {
        if (job == task) {
            throw new IllegalStateException(task + " cannot wait for itself");
        }
        task.demand();
        return new TaskWait<>(job, task, wantsOutcome);
    }

    @Override
    void register(Job waiter) {
        if (!task.parent.addJoiner(task, this)) {
            fire();
        }
    }

    @Override
    void fire() {
        job.resume();
    }

    @Override
    boolean withdraw() {
        return task.parent.removeJoiner(task, this);
    }

    @Override
    @Nullable
    T result() {
        return wantsOutcome ? task.outcome(job) : null;
    }

    @Override
    public String toString() {
        return task.toString();
    }
}
