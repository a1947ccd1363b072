package dev.weft.internal.job;

import dev.weft.internal.env.StandInDispatcher;
import dev.weft.internal.pool.KeptThreads;
import dev.weft.internal.pool.LimitedExecutor;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a thread knows of the jobs that it is running. There are several when an executor runs one inside another. */
public final class ThreadState {
    /** Jobs that an executor would nest deeper than this wait for the stack to unwind. */
    private static final int MAX_NESTING = 16;

    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);

    /**
     * Forbids plain code to wait, whatever the thread is. It is set on a fiber's thread if the resumer must not stand
     * still, and while a simulation does on one thread what a timer's or a single dispatcher's thread would.
     */
    public boolean marked;

    /** The task or promise whose body is on this thread's stack. Plain calls under that body wait as this job. */
    public @Nullable Job running;

    /** The job of the innermost call from plain code that has one. */
    @Nullable
    ThreadJob plainJob;

    /** How many turns of dispatchers are on the stack, those of promises included. */
    private int turns;

    /** While there is a turn, the dispatcher of the outermost one, as its environment resolved it. */
    private @Nullable Executor dispatcher;

    /** Whether the thread is between {@link #stepAside} and {@link #stepBack}. */
    private boolean aside;

    /** How many tasks are on the stack. */
    private int nesting;

    private @Nullable Queue<Job> deferred;
    private @Nullable Bindings bindings;

    /** What the mirrored thread-locals held before {@code bindings} were put in them. */
    private @Nullable Bindings displaced;

    private ThreadState() {}

    public static ThreadState current() {
        return CURRENT.get();
    }

    /** Whether plain code is forbidden to wait on this thread. A turn inside another would hold up that one too. */
    public boolean isNonBlocking() {
        if (marked || turns > 1 || ThreadKinds.mustNotBlock(Thread.currentThread())) {
            return true;
        }
        return turns == 1 && !aside && !ThreadKinds.canKeep(unresolvedDispatcher());
    }

    private Executor unresolvedDispatcher() {
        Executor resolved = Objects.requireNonNull(dispatcher);
        return resolved instanceof StandInDispatcher standIn ? standIn.dispatcher() : resolved;
    }

    /** Whether a fiber that this thread resumes is forbidden to wait. No timeout of a task could end such a wait. */
    public boolean forbidsFibersToWait() {
        return (turns > 0 && !aside) || (running != null && running.waiting == null) || isNonBlocking();
    }

    /**
     * Lets the dispatcher go on without this thread, which is about to block: the thread gives up its place in its
     * pool, and any permits of {@code limited}. Returns true if the caller must call {@link #stepBack}, and false if a
     * caller further out will.
     *
     * @throws IllegalStateException if too many threads are kept already; nothing has changed then
     */
    public boolean stepAside() {
        if (aside) {
            return false;
        }
        KeptThreads.givePlace();
        aside = true;
        givePermits();
        return true;
    }

    /** Waits for what {@link #stepAside} gave up. The place comes last, so that it is not held while parked. */
    public void stepBack() {
        takePermits();
        aside = false;
        KeptThreads.takePlace();
    }

    void givePermits() {
        if (turns > 0 && dispatcher instanceof LimitedExecutor limited) {
            limited.givePermit();
        }
    }

    void takePermits() {
        if (turns > 0 && dispatcher instanceof LimitedExecutor limited) {
            limited.takePermit();
        }
    }

    /** Notes that a dispatcher has given this thread to a job, until {@link #leaveTurn}. */
    public void enterTurn(Executor giver) {
        // Comparing is cheaper than a store, which takes the collector's write barrier.
        if (turns++ == 0 && dispatcher != giver) {
            dispatcher = giver;
        }
    }

    public void leaveTurn() {
        turns--;
    }

    public @Nullable Bindings bindings() {
        return bindings;
    }

    /** Makes these the thread's coroutine-locals, and returns those that were. */
    public @Nullable Bindings switchTo(@Nullable Bindings next) {
        Bindings previous = bindings;
        if (next != previous) {
            Bindings.mirror(displaced);
            bindings = next;
            displaced = Bindings.mirror(next);
        }
        return previous;
    }

    /** Sets a task aside, and returns true, if running it now would nest too many on this thread's stack. */
    public boolean deferIfTooDeep(Job task) {
        if (nesting < MAX_NESTING) {
            return false;
        }
        if (deferred == null) {
            deferred = new ArrayDeque<>();
        }
        deferred.add(task);
        return true;
    }

    /** The next task that was set aside, once no other is on this thread's stack; otherwise null. */
    public @Nullable Job takeDeferred() {
        return deferred == null || nesting > 0 ? null : deferred.poll();
    }

    /** Begins a task's turn, with its coroutine-locals. Returns those to give to {@link #leaveTask}. */
    public @Nullable Bindings enterTask(Job task) {
        Bindings outer = switchTo(task.context.bindings());
        enterTurn(task.context.executor());
        nesting++;
        running = task;
        return outer;
    }

    /** Ends a task's turn, and puts back the coroutine-locals and the {@link #running} job from before it. */
    public void leaveTask(@Nullable Bindings outer, @Nullable Job outerJob) {
        running = outerJob;
        nesting--;
        turns--;
        switchTo(outer);
    }
}
