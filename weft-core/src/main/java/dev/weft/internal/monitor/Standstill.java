package dev.weft.internal.monitor;

import dev.weft.internal.env.OutsideWaits;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.job.Wait;
import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.task.Departure;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A state in which no job of a run can go on until another does. Like a dump, it is read with no lock, so one alone
 * proves nothing.
 */
final class Standstill {
    /** The exhausted dispatchers of the tasks that are not parked. */
    private final Set<LimitedExecutor> limits = new HashSet<>();

    private long fingerprint = 1;

    private Standstill() {}

    /** It is the same for two standstills only if no job has begun another wait, and no permit has moved. */
    long fingerprint() {
        return fingerprint;
    }

    /**
     * Returns null if some job can go on, or will when a timer or the outside world wakes it.
     *
     * @param open the scopes that objects own. Their tasks count too, since a run may be idle while they serve it.
     */
    static @Nullable Standstill of(ScopeState run, List<ScopeState> open) {
        Standstill found = new Standstill();
        if (!found.add(Objects.requireNonNull(run.owner))) {
            return null;
        }
        List<ScopeState> scopes = new ArrayList<>(List.of(run));
        scopes.addAll(open);
        for (int i = 0; i < scopes.size(); i++) {
            List<TaskJob<?>> tasks = new ArrayList<>();
            scopes.get(i).addChildrenTo(tasks);
            for (TaskJob<?> task : tasks) {
                if (!found.add(task)) {
                    return null;
                }
                scopes.addAll(DumpCollector.scopesOf(task));
            }
        }
        return found;
    }

    /** Returns false if the job is not stuck. */
    private boolean add(Job job) {
        if (isUnderTimeout(job) || OutsideWaits.includes(job instanceof ThreadJob own ? own.thread : job)) {
            return false;
        }
        Wait<?> wait = job.isParked() ? job.waiting : null;
        if (wait == null) {
            return addLimit(job.context.executor());
        }
        fingerprint = 31 * fingerprint + System.identityHashCode(wait);
        return wait instanceof Departure departure ? addLimit(departure.destination()) : wait.isPassive();
    }

    private static boolean isUnderTimeout(Job job) {
        for (Region region = job.region; region != null; region = region.outer) {
            if (!(region instanceof ScopeState) && !region.shields && !region.isCancelled()) {
                return true;
            }
        }
        return false;
    }

    /** Returns true if tasks are queued for the dispatcher's permits, and every thread that has one is blocked. */
    private boolean addLimit(Executor dispatcher) {
        if (!(dispatcher instanceof LimitedExecutor limited)) {
            return false;
        }
        if (limits.contains(limited)) {
            return true;
        }
        List<Thread> holders = limited.holdersIfExhausted();
        if (holders.isEmpty() || !holders.stream().allMatch(Standstill::waitsForAnotherThread)) {
            return addLimit(limited.underlying);
        }
        limits.add(limited);
        fingerprint = 31 * fingerprint + limited.permitsPassed();
        return true;
    }

    /** A virtual thread that waits for a socket is parked too, but on no object. */
    private static boolean waitsForAnotherThread(Thread thread) {
        Thread.State state = thread.getState();
        return state == Thread.State.BLOCKED
                || (state == Thread.State.WAITING && LockSupport.getBlocker(thread) != null);
    }

    /** A dump shows only where a running task last suspended, so this gives the stacks of the threads. */
    String describePermitHolders() {
        StringBuilder text = new StringBuilder();
        for (LimitedExecutor limited : limits) {
            for (Thread holder : limited.holdersIfExhausted()) {
                text.append("\nThread \"")
                        .append(holder.getName())
                        .append("\" is blocked, and has a permit of Dispatchers.limited that tasks wait for:");
                for (StackTraceElement frame : holder.getStackTrace()) {
                    text.append("\n    at ").append(frame);
                }
            }
        }
        return text.toString();
    }
}
