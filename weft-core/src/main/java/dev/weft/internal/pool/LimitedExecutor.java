package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.SpinLock;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A view of an executor that runs at most so many tasks at once, in the order given.
 *
 * <p>Each running task has a <em>permit</em>. When it ends, the permit goes to whatever has waited longest: to a task,
 * which the same thread then runs, or to a thread that gave its permit back in the middle of a task.
 */
public final class LimitedExecutor implements Executor {
    /** After this many tasks, a permit goes to the back of the underlying executor's queue. */
    private static final int BATCH = 16;

    private final SpinLock lock = new SpinLock();
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private final Set<Thread> holders = ConcurrentHashMap.newKeySet();
    public final Executor underlying;
    public final int limit;

    /** Permits in use. Nothing waits unless all are. */
    private int active;

    private long passed;

    public LimitedExecutor(Executor underlying, int limit) {
        this.underlying = underlying;
        this.limit = limit;
    }

    /** The executor whose threads run the tasks of a dispatcher, under any number of limits. */
    public static Executor baseOf(Executor dispatcher) {
        return dispatcher instanceof LimitedExecutor limited ? baseOf(limited.underlying) : dispatcher;
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        if (Environment.divert(this, task) || !takeOrQueue(task)) {
            return;
        }
        try {
            Submissions.execute(underlying, new Batch(task, null));
        } catch (RuntimeException | Error rejection) {
            rejectWaiting(rejection);
            throw rejection;
        }
    }

    /** Gives back the permits of the task that this thread is running, here and in any limit underneath. */
    public void givePermit() {
        holders.remove(Thread.currentThread());
        Runnable next = passPermit();
        if (next != null) {
            try {
                Submissions.execute(underlying, new Batch(next, null));
            } catch (RuntimeException | Error rejection) {
                reject(next, rejection);
                rejectWaiting(rejection);
            }
        }
        if (underlying instanceof LimitedExecutor below) {
            below.givePermit();
        }
    }

    /** Parks until this thread has those permits again. An interrupt does not end the wait, and stays set. */
    public void takePermit() {
        Claim claim = new Claim();
        if (!takeOrQueue(claim)) {
            claim.await();
        }
        noteHolder();
        if (underlying instanceof LimitedExecutor below) {
            below.takePermit();
        }
    }

    /** The threads that are running its tasks, if they have every permit and others wait for one; otherwise none. */
    public List<Thread> holdersIfExhausted() {
        List<Thread> seen = List.copyOf(holders);
        return seen.size() == limit && !waiting.isEmpty() ? seen : List.of();
    }

    /** How often a permit has been given back. Like {@link #holdersIfExhausted} it is for reports, and may be stale. */
    public long permitsPassed() {
        return passed;
    }

    private void noteHolder() {
        try {
            holders.add(Thread.currentThread());
        } catch (OutOfMemoryError noRoom) {
            // Only a report would miss it.
        }
    }

    /** Returns true if it took a permit for the waiter, and false if it queued the waiter. */
    private boolean takeOrQueue(Runnable waiter) {
        lock.lock();
        try {
            if (active == limit) {
                waiting.add(waiter);
                return false;
            }
            active++;
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Returns the task that has the caller's permit now, and that the caller must see to; null if there is none. */
    private @Nullable Runnable passPermit() {
        lock.lock();
        passed++;
        Runnable next = waiting.poll();
        if (next == null) {
            active--;
        }
        lock.unlock();
        if (next instanceof Claim) {
            next.run();
            return null;
        }
        return next;
    }

    /** The underlying executor will not use a permit, and the tasks that came in the meantime were counting on it. */
    private void rejectWaiting(Throwable rejection) {
        for (Runnable stranded = passPermit(); stranded != null; stranded = passPermit()) {
            reject(stranded, rejection);
        }
    }

    private static void reject(Runnable task, Throwable rejection) {
        if (task instanceof Rejectable rejectable) {
            rejectable.reject(rejection);
        } else {
            Uncaught.report(rejection);
        }
    }

    private void drain(Runnable first) {
        Runnable task = first;
        for (int ran = 1; task != null; ran++) {
            noteHolder();
            Uncaught.run(task);
            holders.remove(Thread.currentThread());
            task = passPermit();
            if (task != null) {
                Thread.interrupted(); // It was meant for the task that has ended.
                if (ran % BATCH == 0 && handOver(task)) {
                    return;
                }
            }
        }
    }

    /** Returns false if this thread has to go on, because the executor refused, or would only nest the call. */
    private boolean handOver(Runnable task) {
        Batch next = null;
        try {
            next = new Batch(task, Thread.currentThread());
            Submissions.execute(underlying, next);
            return !next.wasInline;
        } catch (RuntimeException | Error rejection) {
            return false;
        } finally {
            if (next != null) {
                next.submitter = null;
            }
        }
    }

    /** A permit on its way to a thread of the underlying executor, with the first task to run there. */
    private final class Batch implements Rejectable {
        final Runnable first;

        /** The thread that is handing over from its own batch. Only it can find itself here, and it sees its writes. */
        @Nullable
        Thread submitter;

        boolean wasInline;

        Batch(Runnable first, @Nullable Thread submitter) {
            this.first = first;
            this.submitter = submitter;
        }

        @Override
        public void run() {
            if (submitter == Thread.currentThread()) {
                wasInline = true;
            } else {
                drain(first);
            }
        }

        @Override
        public void reject(Throwable reason) {
            LimitedExecutor.reject(first, reason);
            rejectWaiting(reason);
        }

        @Override
        public String toString() {
            return first.toString();
        }
    }

    /** A thread's place in the queue. Running it gives that thread a permit. */
    private static final class Claim implements Runnable {
        private final Thread thread = Thread.currentThread();
        private volatile boolean granted;

        @Override
        public void run() {
            granted = true;
            LockSupport.unpark(thread);
        }

        void await() {
            boolean interrupted = false;
            while (!granted) {
                LockSupport.park(this);
                interrupted |= Thread.interrupted();
            }
            if (interrupted) {
                thread.interrupt();
            }
        }
    }
}
