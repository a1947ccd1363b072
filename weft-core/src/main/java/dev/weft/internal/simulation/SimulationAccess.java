package dev.weft.internal.simulation;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.job.Wait;
import dev.weft.internal.task.TaskJob;
import java.util.List;

/** What weft-test needs of jobs and tasks, whose packages are not exported to it. */
public final class SimulationAccess {
    private SimulationAccess() {}

    /** Runs plain work as a dispatcher's thread would: it may not wait. */
    public static void runNonBlocking(Runnable work) {
        ThreadState thread = ThreadState.current();
        boolean wasMarked = thread.marked;
        thread.marked = true;
        try {
            work.run();
        } finally {
            thread.marked = wasMarked;
        }
    }

    /** Classifies a wait that was given to {@link Environment#park}, or that of a task which is between turns. */
    public static Reach reach(Object waitOrTask, Environment environment) {
        if (!(waitOrTask instanceof Job job)) {
            return ((Wait<?>) waitOrTask).reach(environment);
        }
        Wait<?> wait = job.waiting;
        if (!job.isParked()) {
            // It is neither queued nor parked, so another thread is in the middle of waking it.
            return Reach.OUTSIDE;
        }
        return wait == null ? Reach.SHARED : wait.reach(environment);
    }

    /** Whether a wait that was given to {@link Environment#park} only lets others run, and so needs no unpark. */
    public static boolean isYield(Object wait) {
        return wait == Pause.YIELD;
    }

    /** Whether no other task of its environment owns this task's scope. */
    public static boolean isRoot(Object task) {
        TaskJob<?> job = (TaskJob<?>) task;
        return !(job.parent().owner instanceof TaskJob<?> owner
                && owner.context.environment() == job.context.environment());
    }

    /** Returns the first failure, with each of the others attached once. */
    public static Throwable combine(List<Throwable> failures) {
        return Failures.combine(failures.get(0), failures);
    }

    /** Adds this thread's stack to a task's failure, and returns the failure. */
    public static Throwable awaitedByThread(Throwable failure) {
        return AsyncTraces.awaitedByThread(failure);
    }
}
