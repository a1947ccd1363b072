package dev.weft.internal.job;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.StandInDispatcher;
import dev.weft.internal.env.WeftThread;
import dev.weft.internal.loader.ThreadSlots;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.ProvidedContexts;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.KeptThreads;
import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.WorkStealingPool;
import dev.weft.internal.util.Patience;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What a thread knows of the jobs that it is running. There are several when an executor runs one inside another. */
public final class ThreadState {
    /** Jobs that an executor would nest deeper than this wait for the stack to unwind. */
    private static final int MAX_NESTING = 16;

    private static final long TASK_PATIENCE_NANOS = 40_000;

    private static final ThreadLocal<ThreadState> CURRENT = ThreadSlots.withInitial(ThreadState::new);

    /**
     * Forbids plain code to wait, whatever the thread is. It is set on a fiber's thread if the resumer must not stand
     * still, and while a simulation does on one thread what a timer's or a single dispatcher's thread would.
     */
    public boolean marked;

    /** The task or promise whose body is on this thread's stack. Plain calls under that body wait as this job. */
    public @Nullable Job running;

    /** The class of the innermost collection that is calling a function while it holds its own lock, if any is. */
    public @Nullable Class<?> lockedCollection;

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

    // What is installed in the thread. Mirrored values go on top of the task's thread-locals, in case both name one.
    private @Nullable Bindings bindings;
    private @Nullable TaskThreadLocals threadLocals;

    /** Whether those are being moved. A mirror's setter may be a lambda of suspending code, but what it sets is no task's. */
    private boolean switching;

    /** The task whose {@code Weft.blocking} this thread is running. */
    public @Nullable Job lender;

    private @Nullable Patience patience;
    private boolean hasWaited;

    private ThreadState() {}

    public static ThreadState current() {
        if (!(Thread.currentThread() instanceof WeftThread own)) {
            return CURRENT.get();
        }
        if (own.state == null) {
            own.state = new ThreadState();
        }
        return (ThreadState) own.state;
    }

    /**
     * Spins for a while, as a thread that waits for a task, unless that has lately been in vain. A small task acts sooner
     * than this thread could park and wake, even if its own has to be woken first. So two that answer each other do not
     * keep parking in turn. Returns true if the wait has ended.
     */
    public boolean spinForTask(BooleanSupplier ended) {
        Thread thread = Thread.currentThread();
        if (holdsUpOthers() || ThreadKinds.isVirtual(thread) || Environment.current() != Environment.REAL) {
            return false;
        }
        if (patience == null) {
            patience = new Patience(TASK_PATIENCE_NANOS, true);
        }
        return patience.isWorthTrying() && patience.spinUntil(ended);
    }

    private boolean holdsUpOthers() {
        return turns > 1 || (turns == 1 && (!(dispatcher instanceof WorkStealingPool) || KeptThreads.hasMoreWork()));
    }

    /**
     * Whether to spin before parking in a wait. It would hold up the tasks that are queued for this thread. And most
     * virtual threads wait only once, as one of many.
     */
    boolean maySpin() {
        boolean first = !hasWaited;
        hasWaited = true;
        return !first && !KeptThreads.hasMoreWork();
    }

    /** Whether plain code is forbidden to wait on this thread. A turn inside another would hold up that one too. */
    public boolean isNonBlocking() {
        if (marked || turns > 1 || ThreadKinds.mustNotBlock(Thread.currentThread())) {
            return true;
        }
        return turns == 1 && !aside && !ThreadKinds.canKeep(unresolved(Objects.requireNonNull(dispatcher)));
    }

    /** Whether a task of this dispatcher may run on this thread now, without breaking a promise of that dispatcher. */
    boolean canStandFor(Executor resolved) {
        return (turns > 0 && resolved == dispatcher && !aside) || ThreadKinds.isSharedPool(unresolved(resolved));
    }

    /**
     * Throws if a wait would give up a permit of {@code limited} under a collection's lock. The task that took the permit
     * could block on that lock, and then neither would go on.
     */
    void requireNoLockUnderLimit() {
        if (lockedCollection != null
                && turns > 0
                && !aside
                && unresolved(Objects.requireNonNull(dispatcher)) instanceof LimitedExecutor) {
            throw new IllegalStateException("Cannot wait on a limited dispatcher under the lock that "
                    + lockedCollection.getName() + " holds while it calls its function. In the suspending code that"
                    + " leads to it, wrap the call in Weft.on(Dispatchers.cpu(), …)");
        }
    }

    private static Executor unresolved(Executor resolved) {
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

    /** Whether the thread is running a task of {@code limited}, and has not stepped aside. */
    public boolean hasPermits() {
        return turns == 1 && !aside && dispatcher instanceof LimitedExecutor;
    }

    /** Gives back any permits before the thread blocks in the JDK. Returns what to pass to {@link #takePermitsIf}. */
    public boolean givePermitsToBlock() {
        boolean gives = hasPermits() && !isNonBlocking();
        if (gives) {
            givePermits();
            aside = true;
        }
        return gives;
    }

    public void takePermitsIf(boolean gave) {
        if (gave) {
            aside = false;
            takePermits();
        }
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

    public @Nullable TaskThreadLocals threadLocals() {
        return threadLocals;
    }

    /** The coroutine-locals of a task that this thread starts: its own, or if it has none, those of the task's scope. */
    public @Nullable Bindings bindingsForChild(@Nullable Bindings ofScope) {
        Bindings own = bindings;
        Bindings copy = Bindings.copy(own != null ? own : ofScope, own != null);
        return ProvidedContexts.areIn(own) ? copy : ProvidedContexts.captureInto(copy);
    }

    public @Nullable TaskThreadLocals threadLocalsForChild() {
        return threadLocals == null ? null : threadLocals.forChild();
    }

    /** Makes these the thread's coroutine-locals. */
    public void switchTo(@Nullable Bindings next) {
        if (next == bindings) {
            return;
        }
        if (Bindings.haveSameMirrors(bindings, next)) {
            bindings = next;
            return;
        }
        switching = true;
        try {
            Bindings.withdraw(bindings);
            bindings = next;
            Bindings.install(next);
        } finally {
            switching = false;
        }
    }

    /** Makes these the thread's coroutine-locals and task's thread-locals, after reading back those that were. */
    public void switchTo(@Nullable Bindings next, @Nullable TaskThreadLocals nextThreadLocals) {
        if (nextThreadLocals != threadLocals) {
            switchTo((Bindings) null);
            swap(threadLocals);
            threadLocals = nextThreadLocals;
            swap(nextThreadLocals);
        }
        switchTo(next);
    }

    private void swap(@Nullable TaskThreadLocals values) {
        if (values != null) {
            switching = true;
            try {
                values.swap();
            } finally {
                switching = false;
            }
        }
    }

    /** Installs a job's coroutine-locals and thread-locals. */
    public void install(Job job) {
        switchTo(job.context.bindings(), job.threadLocals());
    }

    /** Reads back whatever a job may have changed in the thread. This must come before another thread can run that job. */
    public void withdraw() {
        if (threadLocals != null || (bindings != null && bindings.hasMirrors)) {
            switchTo(null, null);
        }
    }

    /** Makes a thread-local that is about to be set or removed the running task's own. Without a task it is the thread's. */
    public void claim(ThreadLocal<?> local, boolean removes) {
        Job task = running != null ? running : lender;
        if (task == null || switching || (threadLocals != null && threadLocals.willChange(local, removes))) {
            return;
        }
        TaskThreadLocals own = Objects.requireNonNullElseGet(task.threadLocals(), TaskThreadLocals::new);
        task.setThreadLocals(own);
        Bindings installed = bindings;
        switchTo(null, null);
        own.add(local);
        own.willChange(local, removes);
        switchTo(installed, own);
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

    /** Begins a task's turn, with its coroutine-locals and thread-locals. */
    public void enterTask(Job task) {
        install(task);
        enterTurn(task.context.executor());
        nesting++;
        running = task;
    }

    /** Ends a task's turn, and puts back what the thread had before it. */
    public void leaveTask(
            @Nullable Job outerJob, @Nullable Bindings outer, @Nullable TaskThreadLocals outerThreadLocals) {
        running = outerJob;
        nesting--;
        turns--;
        switchTo(outer, outerThreadLocals);
    }
}
