package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.env.WeftThread;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A pool for tasks that block. It starts a thread only when none is spare, and lets spare threads end. Once it has its
 * usual number of threads, tasks queue. If the queue then stands still, the running tasks may all be waiting for a
 * queued one, so the pool grows by an eighth at a time, up to its maximum.
 *
 * <p>Threads are called one after another: each, as it takes a task, calls the next if more are queued.
 *
 * <p>All fields are under this object's monitor, which the JVM releases even when the stack has overflowed. If {@link
 * #execute} throws, the task is not queued.
 */
public final class ElasticPool implements Executor {
    private static final long STALL_NANOS = 100_000_000;

    private static final class Node {
        final Runnable task;

        @Nullable
        Node next;

        Node(Runnable task) {
            this.task = task;
        }
    }

    private final String name;
    private final BiFunction<String, Runnable, WeftThread> factory;
    private final int usualThreads;
    private final int maxThreads;
    private final long keepAliveNanos;
    private final SpareThreads<Thread> spares = new SpareThreads<>();
    private final Timer stallCheck = new Timer(this::checkForStall);

    private @Nullable Node first;
    private @Nullable Node last;

    /** How many threads are running a task or have been called, apart from those that have given up their places. */
    private int active;

    /** How many may be active for now. */
    private int limit;

    /** The thread that has been called, and has yet to look at the queue. */
    private @Nullable Thread called;

    /** What was first in the queue when {@link #stallCheck} was scheduled; null while that is not scheduled. */
    private @Nullable Node firstAtLastCheck;

    private int threadsStarted;
    private boolean warned;

    /** The factory constructs a thread from its name and its loop. */
    public ElasticPool(
            String name,
            BiFunction<String, Runnable, WeftThread> factory,
            int usualThreads,
            int maxThreads,
            long keepAliveNanos) {
        this.name = name;
        this.factory = factory;
        this.usualThreads = usualThreads;
        this.maxThreads = maxThreads;
        this.keepAliveNanos = keepAliveNanos;
        this.limit = usualThreads;
    }

    @Override
    public void execute(Runnable task) {
        Node node = new Node(Objects.requireNonNull(task, "task"));
        synchronized (this) {
            callThreadFor(first == null ? node : first);
            if (last == null) {
                first = node;
            } else {
                last.next = node;
            }
            last = node;
        }
    }

    /** Sees to it that the first queued task will be taken. Whatever can fail here comes before any change. */
    private void callThreadFor(Node waiting) {
        if (called != null) {
            return;
        }
        if (active >= limit) {
            watch(waiting);
            return;
        }
        SpareThreads.Entry<Thread> spare = spares.newest();
        if (spare != null) {
            LockSupport.unpark(spare.thread);
            spares.remove(spare);
            called = spare.thread;
        } else {
            String threadName = name + "-" + ++threadsStarted;
            called = WeftThread.startDetached(() -> factory.apply(threadName, this::work));
        }
        active++;
    }

    private void watch(Node waiting) {
        if (firstAtLastCheck == null) {
            Environment.REAL.schedule(stallCheck, STALL_NANOS);
            firstAtLastCheck = waiting;
        }
    }

    /** Calls a thread if tasks are queued. If none can be started, they wait for one that is running, or for a retry. */
    private void callNext() {
        Node waiting = first;
        if (waiting == null) {
            limit = usualThreads;
            return;
        }
        try {
            try {
                callThreadFor(waiting);
            } catch (OutOfMemoryError noThread) {
                watch(waiting);
            }
        } catch (Error noRetry) {
            // The caller has a task or a place that must not be lost to this.
        }
    }

    private void checkForStall() {
        int blocked;
        synchronized (this) {
            boolean stalled = first == firstAtLastCheck;
            firstAtLastCheck = null;
            if (stalled && active >= limit) {
                limit = Math.min(active + active / 8 + 1, maxThreads);
            }
            callNext();
            if (!stalled || called != null || warned) {
                return;
            }
            warned = true;
            blocked = active;
        }
        ThreadShortage.warn(name, blocked);
    }

    /** The current thread, one of this pool's, stops counting against its limits. */
    synchronized void givePlace() {
        active--;
        try {
            callNext();
        } catch (StackOverflowError noRoom) {
            active++;
            throw noRoom;
        }
    }

    /** The current thread counts again at once, even past the limit, since it exists either way. */
    synchronized void takePlace() {
        active++;
    }

    private void work() {
        SpareThreads.Entry<Thread> self = new SpareThreads.Entry<>(Thread.currentThread());
        if (!awaitCall(self, 0)) {
            return; // Its starter failed before it could record the call.
        }
        while (runOne(self) || awaitCall(self, keepAliveNanos)) {
            // Each step has a frame of its own, so that no variable holds the last task while the thread sleeps.
        }
    }

    /** Returns false if the thread has become spare instead. */
    private boolean runOne(SpareThreads.Entry<Thread> self) {
        Node node;
        synchronized (this) {
            if (called == self.thread) {
                called = null;
            }
            node = first;
            if (node == null) {
                active--;
                spares.add(self);
                return false;
            }
            first = node.next;
            node.next = null;
            if (first == null) {
                last = null;
            }
            callNext();
        }
        Uncaught.runAfresh(node.task);
        return true;
    }

    /** Returns false if the thread was not called in time, and is to end. */
    private boolean awaitCall(SpareThreads.Entry<Thread> self, long patienceNanos) {
        long start = System.nanoTime();
        while (true) {
            long left = patienceNanos - (System.nanoTime() - start);
            synchronized (this) {
                if (called == self.thread) {
                    return true;
                }
                if (left <= 0) {
                    spares.remove(self);
                    return false;
                }
            }
            Thread.interrupted();
            LockSupport.parkNanos(this, left);
        }
    }
}
