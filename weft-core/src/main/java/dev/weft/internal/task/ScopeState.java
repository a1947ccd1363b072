package dev.weft.internal.task;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Bindings;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Parking;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.util.SpinLock;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code Scope}: its children, who waits for them, and what went wrong.
 *
 * <p>One lock guards these fields, and also each child's links and joiners, so a child's end takes it once. A scope has
 * <em>ended</em> when it is sealed and has no children; it can gain none after that.
 */
@Direct
public final class ScopeState extends Region {
    /** What the scope's tasks inherit, apart from the coroutine-locals of the code that starts them. */
    public final Context context;

    private final SpinLock lock = new SpinLock();

    /** Takes the failures of children. Without it, a failure cancels the scope and is thrown when it ends. */
    private final @Nullable Consumer<? super Throwable> supervisor;

    /** How dumps find a scope that no task owns. */
    private final RootScopes.@Nullable Entry root;

    private @Nullable TaskJob<?> youngest;
    private @Nullable Joiner<?> joiners;
    private @Nullable List<Throwable> failures;
    private boolean sealed;
    private boolean childCutShort;
    private volatile boolean dismissed;

    ScopeState(@Nullable Job owner, Context context, @Nullable Consumer<? super Throwable> supervisor) {
        super(owner, false);
        this.context = context;
        this.supervisor = supervisor;
        this.root = owner instanceof TaskJob ? null : RootScopes.add(this);
    }

    /** Makes a scope that no job owns. */
    public static ScopeState open(Executor executor, Consumer<? super Throwable> onFailure) {
        return new ScopeState(null, Context.ofThread(executor), onFailure);
    }

    public TaskJob<@Nullable Void> launch(SuspendingRunnable<?> body) {
        return start(null, null, body, false);
    }

    public <T extends @Nullable Object> TaskJob<T> async(SuspendingSupplier<T, ?> body) {
        return start(null, null, body, true);
    }

    /** Makes a task that joins the scope, and starts, when it is first demanded. */
    public <T extends @Nullable Object> TaskJob<T> lazy(SuspendingSupplier<T, ?> body) {
        return new TaskJob<T>(this, null, inherited(), body, true, true);
    }

    /**
     * Starts a task.
     *
     * @param executor null for the scope's own dispatcher
     * @param body a {@link SuspendingSupplier} if {@code hasResult}, and otherwise a {@link SuspendingRunnable}
     */
    public <T extends @Nullable Object> TaskJob<T> start(
            @Nullable String name, @Nullable Executor executor, Object body, boolean hasResult) {
        Context taskContext = executor == null ? inherited() : inherited().on(executor);
        TaskJob<T> task = new TaskJob<>(this, name, taskContext, body, hasResult, false);
        if (!adopt(task)) {
            throw new IllegalStateException("Cannot start a task in a scope that has ended");
        }
        task.spawn();
        return task;
    }

    private Context inherited() {

        // A scope that an object owns may be older than the simulation that uses it, or outlive it.
        Context base = owner == null ? context.in(Environment.current()) : context;
        Bindings launchers = ThreadState.current().bindings();
        return launchers == null ? base : base.with(launchers);
    }

    /** Cancels the scope at the request of its user. */
    public void cancel() {
        dismissed = true;
        Cancellation.cancel(this);
    }

    /** Whether {@link #cancel} was called, as opposed to a cancellation that came from outside or from a failure. */
    boolean wasDismissed() {
        return dismissed;
    }

    /** Waits until the scope has no tasks. Cancelling the caller ends the wait and leaves them alone. */
    @Suspends
    @Frameless
    public void join() {
        Job job = Job.checkpoint(Strand.current());
        for (Job each = job; each instanceof TaskJob<?> task; each = task.parent.owner) {
            if (task.parent == this) {
                throw new IllegalStateException(job + " cannot join a scope that is waiting for it");
            }
        }
        job.park(new ScopeWait(job, this, true));
    }

    @Override
    protected void addJobsTo(List<Job> jobs) {
        addChildrenTo(jobs);
    }

    /** Adds a child that has yet to run. Returns false if the scope has ended. */
    boolean adopt(TaskJob<?> child) {
        lock.lock();
        boolean open = !sealed || youngest != null;
        if (open) {
            child.older = youngest;
            if (youngest != null) {
                youngest.younger = child;
            }
            youngest = child;
        }
        lock.unlock();
        // A canceller marks before it takes the lock, so either it found the child, or this finds the mark.
        if (isCancelled()) {
            child.set(Parking.CANCELLED);
        }
        return open;
    }

    void childEnded(TaskJob<?> child, @Nullable Throwable failure, boolean cutShort) {
        Throwable fatal = failure == null ? null : supervise(failure);
        if (fatal != null) {
            record(Failures.wrapForScope(fatal));
        }
        lock.lock();
        childCutShort |= cutShort;
        unlink(child);
        Joiner<?> ofChild = markDone(child);
        Joiner<?> ofScope = null;
        if (youngest == null) {
            ofScope = Joiner.detach(joiners);
            joiners = null;
        }
        boolean ended = sealed && youngest == null;
        lock.unlock();
        if (ended && root != null) {
            root.remove();
        }
        if (fatal != null) {
            Cancellation.cancel(this);
        }
        Joiner.fireAll(ofChild);
        Joiner.fireAll(ofScope);
    }

    /** Returns the failure that the scope itself must fail with, if any. */
    private @Nullable Throwable supervise(Throwable failure) {
        if (supervisor == null) {
            return failure;
        }
        try {
            supervisor.accept(failure);
            return null;
        } catch (Throwable fromSupervisor) {
            Throwable both =
                    fromSupervisor.getCause() == failure ? fromSupervisor : Failures.merge(fromSupervisor, failure);
            if (owner != null) {
                return both;
            }
            Uncaught.report(both);
            return null;
        }
    }

    private void unlink(TaskJob<?> child) {
        if (child.older != null) {
            child.older.younger = child.younger;
        }
        if (child.younger != null) {
            child.younger.older = child.older;
        } else {
            youngest = child.older;
        }
        child.older = child.younger = null;
    }

    private static @Nullable Joiner<?> markDone(TaskJob<?> child) {
        child.set(Parking.DONE);
        Joiner<?> waiting = Joiner.detach(child.joiners);
        child.joiners = null;
        return waiting;
    }

    /** Ends a lazy task that will never run, and so was never adopted. */
    void discard(TaskJob<?> child) {
        lock.lock();
        Joiner<?> waiting = markDone(child);
        lock.unlock();
        Joiner.fireAll(waiting);
    }

    void record(Throwable failure) {
        lock.lock();
        try {
            if (failures == null) {
                failures = new ArrayList<>();
            }
            failures.add(failure);
        } finally {
            lock.unlock();
        }
    }

    /** Adds a joiner to a child, or to the scope if that is null. Returns false if there is nothing to wait for. */
    public boolean addJoiner(@Nullable TaskJob<?> child, Joiner<?> joiner) {
        lock.lock();
        boolean pending = child == null ? youngest != null : !child.has(Parking.DONE);
        if (pending && child != null) {
            child.joiners = joiner.appendTo(child.joiners);
        } else if (pending) {
            joiners = joiner.appendTo(joiners);
        }
        lock.unlock();
        return pending;
    }

    /** Returns false if the joiner has been fired, or is about to be. */
    public boolean removeJoiner(@Nullable TaskJob<?> child, Joiner<?> joiner) {
        lock.lock();
        boolean linked = joiner.isLinked();
        if (linked && child != null) {
            child.joiners = joiner.removeFrom(child.joiners);
        } else if (linked) {
            joiners = joiner.removeFrom(joiners);
        }
        lock.unlock();
        return linked;
    }

    /** Lets the scope end with its last child. Returns true if it has none, and so has ended. */
    public boolean seal() {
        lock.lock();
        sealed = true;
        boolean ended = youngest == null;
        lock.unlock();
        if (ended && root != null) {
            root.remove();
        }
        return ended;
    }

    boolean hasEnded() {
        lock.lock();
        boolean ended = sealed && youngest == null;
        lock.unlock();
        return ended;
    }

    /** Adds the children to a list, oldest first. */
    public void addChildrenTo(List<? super TaskJob<?>> list) {
        int start = list.size();
        lock.lock();
        try {
            for (TaskJob<?> child = youngest; child != null; child = child.older) {
                list.add(child);
            }
        } finally {
            lock.unlock();
        }
        Collections.reverse(list.subList(start, list.size()));
    }

    /** Once the scope has ended: its first failure, with the others suppressed on it; or null. */
    @Nullable
    Throwable failure() {
        if (failures == null) {
            return null;
        }
        // Only the body's failure is recorded bare, so if it is here, the scope's caller has declared it.
        Throwable bare = Failures.cause(failures.get(0));
        boolean declared = failures.stream().anyMatch(each -> each == bare);
        return Failures.combine(declared ? bare : failures.get(0), failures);
    }

    /** Before the scope has children: has it end as if cancellation had ended one. */
    void countAsCutShort() {
        childCutShort = true;
    }

    /** Once the scope has ended: whether cancellation ended any child. */
    boolean wasChildCutShort() {
        return childCutShort;
    }
}
