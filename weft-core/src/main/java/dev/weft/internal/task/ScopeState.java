package dev.weft.internal.task;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.ParentRegion;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.QueuedWait;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.util.Headroom;
import dev.weft.internal.util.LowMemory;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code Scope}: it starts tasks, and decides what their failures mean. {@link Children} keeps track of
 * them, and its lock guards the failures too.
 */
@Direct
public final class ScopeState extends ParentRegion {
    static {
        LowMemory.prepare(Cancellation.class, Joiner.class, Pause.class, QueuedWait.class, Uncaught.class);
    }

    /** What the scope's tasks inherit, apart from the coroutine-locals of the code that starts them. */
    public final Context context;

    final Children children = new Children(this);

    /** Takes the failures of children. Without it, a failure cancels the scope and is thrown when it ends. */
    private final @Nullable Consumer<? super Throwable> supervisor;

    /** How dumps find a scope that no task owns. */
    private final RootScopes.@Nullable Entry root;

    private @Nullable Throwable firstFailure;

    /** All the failures, once there are two. */
    private @Nullable List<Throwable> failures;

    private boolean childCutShort;
    private volatile boolean dismissed;

    ScopeState(@Nullable Job owner, Context context, @Nullable Consumer<? super Throwable> supervisor) {
        super(owner);
        this.context = context;
        this.supervisor = supervisor;
        this.root = owner instanceof TaskJob ? null : RootScopes.add(this);
    }

    /** Makes a scope that no job owns. */
    public static ScopeState open(Executor executor, Consumer<? super Throwable> onFailure) {
        Headroom.toAcquire();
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
        return newTask(null, null, body, true, true);
    }

    /**
     * Starts a task.
     *
     * @param executor null for the scope's own dispatcher
     * @param body a {@link SuspendingSupplier} if {@code hasResult}, and otherwise a {@link SuspendingRunnable}
     */
    public <T extends @Nullable Object> TaskJob<T> start(
            @Nullable String name, @Nullable Executor executor, Object body, boolean hasResult) {
        Headroom.toAcquire();
        TaskJob<T> task = newTask(name, executor, body, hasResult, false);
        adopt(task);
        task.spawn();
        return task;
    }

    void adopt(TaskJob<?> task) {
        if (!children.adopt(task, false)) {
            throw new IllegalStateException("Cannot start a task in a scope that has ended");
        }
    }

    <T extends @Nullable Object> TaskJob<T> newTask(
            @Nullable String name, @Nullable Executor executor, Object body, boolean hasResult, boolean lazy) {
        // A scope that an object owns may be older than the simulation that uses it, or outlive it.
        Context base = owner == null ? context.in(Environment.current()) : context;
        ThreadState launcher = ThreadState.current();
        Context inherited = base.with(launcher.bindingsForChild(base.bindings()));
        TaskJob<T> task = new TaskJob<>(
                children, name, executor == null ? inherited : inherited.on(executor), body, hasResult, lazy);
        task.setThreadLocals(launcher.threadLocalsForChild());
        return task;
    }

    /** Cancels the scope at the request of its user. */
    public void cancel() {
        Headroom.toSignal();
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
        for (Job each = job; each instanceof TaskJob<?> task; each = task.parent().owner) {
            if (task.parent() == this) {
                throw new IllegalStateException(job + " cannot join a scope that is waiting for it");
            }
        }
        job.park(new ScopeWait(job, this, true));
    }

    @Override
    protected ParentRegion markChildren(ParentRegion last) {
        return children.markAll(last);
    }

    @Override
    protected @Nullable Job nextChildToPoke() {
        return children.nextOfAllToPoke();
    }

    void childEnded(TaskJob<?> child, @Nullable Throwable failure, boolean cutShort) {
        boolean fatal = failure != null && childFailed(failure);
        if (cutShort && !childCutShort) {
            childCutShort = true; // The locks that the child takes next order this before the scope's end.
        }
        children.end(child, fatal);
    }

    /** Returns true if the scope fails too. */
    private boolean childFailed(Throwable failure) {
        try {
            Throwable fatal = supervise(failure);
            if (fatal == null) {
                return false;
            }
            record(Failures.wrapForScope(fatal));
        } catch (VirtualMachineError exhausted) {
            if (owner == null) {
                Uncaught.report(failure);
                return false;
            }
            record(exhausted);
        }
        return true;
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

    /** The first failure takes no memory. A later one that finds none goes to the thread's handler instead. */
    void record(Throwable failure) {
        boolean recorded = true;
        children.lock();
        try {
            if (firstFailure == null) {
                firstFailure = failure;
            } else if (failures == null) {
                failures = new ArrayList<>(List.of(firstFailure, failure));
            } else {
                failures.add(failure);
            }
        } catch (OutOfMemoryError full) {
            recorded = false;
        } finally {
            children.unlock();
        }
        if (!recorded && !(failure instanceof OutOfMemoryError)) {
            Uncaught.report(failure);
        }
    }

    /** Lets the scope end with its last child. Returns true if it has none, and so has ended. */
    public boolean seal() {
        return children.seal();
    }

    /** It may be called more than once. */
    void ended() {
        if (root != null) {
            root.remove();
        }
    }

    /** Adds the children to a list, oldest first. */
    public void addChildrenTo(List<? super TaskJob<?>> list) {
        children.addAllTo(list);
    }

    /** Once the scope has ended: its first failure, with the others suppressed on it; or null. */
    @Nullable
    Throwable failure() {
        if (failures == null) {
            return firstFailure;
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
