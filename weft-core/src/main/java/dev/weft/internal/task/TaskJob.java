package dev.weft.internal.task;

import dev.weft.Cancelled;
import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Task;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.QueuedWait;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.job.Wait;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.Rejectable;
import dev.weft.internal.pool.SelfLinking;
import dev.weft.internal.pool.Submissions;
import dev.weft.internal.pool.WorkStealingPool;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Headroom;
import dev.weft.internal.util.LowMemory;
import dev.weft.runtime.Root;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Task}: a job that a dispatcher runs, one turn at a time, as a child of a scope. Once it is DONE, {@code value}
 * and {@code failure} are its outcome, and a {@link Cancelled} there means that it was cut short.
 */
public final class TaskJob<T extends @Nullable Object> extends Job implements Task<T>, Rejectable, SelfLinking {
    public final @Nullable String name;

    /** Its group among its parent's children. It is settled before any other thread knows of the task. */
    Siblings siblings;

    // Under that group's lock.
    @Nullable
    TaskJob<?> older;

    @Nullable
    TaskJob<?> younger;

    @Nullable
    Joiner<?> joiners;

    /** Until the first turn, {@code value} holds the body. */
    public boolean begun;

    private final boolean hasResult;

    /** The body is a {@link SuspendingSupplier} if {@code hasResult}, and otherwise a {@link SuspendingRunnable}. */
    TaskJob(Siblings siblings, @Nullable String name, Context context, Object body, boolean hasResult, boolean lazy) {
        super(context, lazy ? 0 : STARTED);
        this.siblings = siblings;
        this.name = name;
        this.value = Bodies.requireWoven(body);
        this.hasResult = hasResult;
    }

    @Root
    @Override
    protected @Nullable Object start() throws Throwable {
        Object body = Objects.requireNonNull(takeObject());
        if (hasResult) {
            return ((SuspendingSupplier<?, ?>) body).get();
        }
        ((SuspendingRunnable<?>) body).run();
        return null;
    }

    @Override
    protected boolean isCalledByResumer() {
        return false;
    }

    @Override
    public void run() {
        ThreadState thread = stateOfThread();
        if (thread.deferIfTooDeep(this)) {
            return;
        }
        for (Job next = this; next != null; next = thread.takeDeferred()) {
            ((TaskJob<?>) next).takeTurnOn(thread);
        }
    }

    /** A thread's first task makes its state. If that failed, the task would be lost. */
    private static ThreadState stateOfThread() {
        while (true) {
            try {
                return ThreadState.current();
            } catch (OutOfMemoryError full) {
                LowMemory.pause();
            }
        }
    }

    private void takeTurnOn(ThreadState thread) {
        Job outerJob = thread.running;
        Bindings outer = thread.bindings();
        TaskThreadLocals outerThreadLocals = thread.threadLocals();
        thread.enterTask(this);
        try {
            TaskHooks.Recorder recorder = TaskHooks.recorder;
            if (recorder != null) {
                recorder.takeTurn(this);
            } else {
                takeTurn(thread);
            }
        } finally {
            thread.leaveTask(outerJob, outer, outerThreadLocals);
        }
    }

    public ScopeState parent() {
        return siblings.scope;
    }

    @Override
    protected Region parentScope() {
        return parent();
    }

    @Override
    protected boolean canGiveWay() {
        return true;
    }

    /** Runs until the job parks, yields or ends. */
    public void takeTurn(ThreadState thread) {
        refill();
        boolean ended;
        collect();
        if (begun) {
            ended = proceed();
        } else {
            begun = true;
            ended = begin();
        }
        for (; !ended; ended = proceed()) {
            if (!goesOn(thread)) {
                return;
            }
            thread.install(this);
            collect();
        }
        thread.running = null;
        end();
    }

    /** The stack has unwound. Returns true if this turn continues; otherwise the job is no longer this thread's. */
    private boolean goesOn(ThreadState thread) {
        Wait<?> wait = waiting;
        if (wait == Pause.UNWIND) {
            return true;
        }
        if (wait != null && !(wait instanceof Pause)) {
            if (!(wait instanceof QueuedWait) && !registerWait(wait)) {
                return true;
            }
            thread.withdraw();
            if (!settle()) {
                if (wait instanceof Departure departure) {
                    thread.running = null;
                    departure.submit();
                }
                return false;
            }
            if (!isSpent()) {
                return true;
            }
        }
        thread.running = null;
        thread.withdraw();
        if (wait == Pause.DEPART || wait == Pause.RETURN) {
            // This may be a worker of the new dispatcher, but in the middle of other work, so it is no mere yield.
            wake();
        } else if (context.executor() instanceof WorkStealingPool pool) {
            try {
                pool.requeue(this);
            } catch (OutOfMemoryError notQueued) {
                thread.running = this;
                return true;
            }
        } else {
            submit();
        }
        return false;
    }

    /** Has a task that nobody knows of yet wait before its first turn. The ticket's result is the body. */
    void prepareToWaitOn(Ticket ticket) {
        value = null;
        joiners = ticket.appendTo(null);
        beginWait(ticket);
    }

    /** Lets go of such a task, once it has been adopted. */
    void parkOrSpawn() {
        if (settle()) {
            spawn();
        }
    }

    void spawn() {
        if (context.executor() instanceof WorkStealingPool pool) {
            try {
                pool.spawn(this);
            } catch (VirtualMachineError notQueued) {
                value = null;
                failure = notQueued;
                end();
            }
        } else {
            submit();
        }
    }

    @Override
    protected void continueSuspended() {
        if (context.executor() instanceof WorkStealingPool pool) {
            try {
                pool.wake(this);
            } catch (VirtualMachineError notQueued) {
                pool.executeWithoutMemory(this);
            }
        } else {
            submit();
        }
    }

    /** A task that has just been woken has yet to collect its result, so {@code value} is free to hold the link. */
    @Override
    public @Nullable SelfLinking swapLink(@Nullable SelfLinking next) {
        Object previous = value;
        value = next;
        return previous instanceof SelfLinking link ? link : null;
    }

    private void submit() {
        try {
            Submissions.execute(context.executor(), this);
        } catch (Throwable refusal) {
            reject(refusal);
        }
    }

    @Override
    public void reject(Throwable reason) {
        try {
            recoverFromRejection(reason, !begun);
            context.executor().execute(this);
        } catch (Error noThreadOrMemory) {
            run(); // It must unwind somewhere.
        }
    }

    private void end() {
        Throwable real;
        try {
            real = settleOutcome();
        } catch (VirtualMachineError exhausted) {
            real = failure = failure == null || failure instanceof Cancelled ? exhausted : failure;
        }
        if (joiners instanceof Ticket ticket) { // It is first from the start, so no lock is needed to see it.
            ticket.slots.leave(ticket);
        }
        parent().childEnded(this, real, failure instanceof Cancelled);
    }

    /** Returns the failure that the scope must hear of, if there is one. */
    private @Nullable Throwable settleOutcome() {
        if (failure != null) {
            failure = Failures.unveil(failure);
        }
        Throwable real = Failures.absorb(failure);
        forgetLocks();
        Throwable rejection = rejection();
        if (rejection != null) {
            real = Failures.merge(real, rejection);
        }
        Throwable leftOpen = Bindings.finish(context.bindings(), failure != null);
        if (leftOpen != null) {
            real = Failures.merge(real, leftOpen);
        }
        if (real != null) {
            failure = real;
        }
        TaskHooks.Recorder recorder = TaskHooks.recorder;
        if (recorder != null) {
            recorder.ended(this, failure);
        }
        return real;
    }

    /** Starts a lazy task, if this is the first call; unless it is cancelled or its scope has ended. */
    public void demand() {
        if (has(STARTED)) {
            return;
        }
        Headroom.toSignal();
        Cancelled neverRan = new Cancelled(); // Once the task is STARTED, nothing may fail.
        if (set(STARTED)) {
            if (!has(CANCELLED) && parent().children.adopt(this, true)) {
                spawn();
            } else {
                value = null;
                failure = neverRan;
                parent().children.discard(this);
            }
        }
    }

    /** Returns false if the task is done, and there is nothing to wait for. */
    public boolean addJoiner(Joiner<?> joiner) {
        siblings.lock();
        boolean pending = !has(DONE);
        if (pending) {
            joiners = joiner.appendTo(joiners);
        }
        siblings.unlock();
        return pending;
    }

    /** Returns false if the joiner has been fired, or is about to be. */
    public boolean removeJoiner(Joiner<?> joiner) {
        siblings.lock();
        boolean linked = joiner.isLinked();
        if (linked) {
            joiners = joiner.removeFrom(joiners);
        }
        siblings.unlock();
        return linked;
    }

    /** The outcome of a task that is done, for {@code awaiter}. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public T outcome(@Nullable Job awaiter) {
        Throwable thrown = failure;
        if (thrown == null) {
            return (T) value;
        }
        if (!(thrown instanceof Cancelled)) {
            throw Failures.propagate(awaiter == null ? thrown : AsyncTraces.awaited(thrown, awaiter));
        }
        if (awaiter != null && Cancellation.isComingFor(awaiter, awaiter.region)) {
            throw new Cancelled();
        }
        throw new CancellationException(this + " was cancelled");
    }

    /** Gives a future the outcome of this task, which is done. */
    void complete(CompletableFuture<T> future) {
        if (failure == null) {
            future.complete(outcome(null));
        } else if (failure instanceof Cancelled) {
            future.cancel(false);
        } else {
            future.completeExceptionally(failure);
        }
    }

    @Override
    public void cancel() {
        Headroom.toSignal();
        Cancellation.cancel(this);
        demand();
    }

    @Override
    public boolean isDone() {
        if (!has(STARTED) && parent().children.haveEnded()) {
            demand();
        }
        return has(DONE);
    }

    @Override
    public CompletableFuture<T> toFuture() {
        return Futures.of(this);
    }

    @Override
    public String toString() {
        return describe(name, hashCode());
    }

    /** How messages and dumps refer to a task. */
    public static String describe(@Nullable String name, int id) {
        return name != null ? "task \"" + name + "\"" : "task@" + Integer.toHexString(id);
    }
}
