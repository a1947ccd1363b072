package dev.weft.internal.pool;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Which thread has which {@link Worker}, and when to wake one. A worker is running, searching for work, or asleep,
 * which means that no thread has it. A thread without a worker is spare, or is finishing a task. One spare thread may
 * be the watcher, which wakes on a timer. While any worker sleeps:
 *
 * <ul>
 *   <li>if a queue holds a task, some worker is searching or being woken;
 *   <li>if a run-next slot holds one, that is so, or there is a watcher.
 * </ul>
 *
 * Whoever adds a task checks these afterwards, and so does whoever stops searching or watching, or puts a worker to
 * sleep. Both write before they read, and all of it is volatile, so one of the two sees the other.
 *
 * <p>Apart from {@code searching}, the fields change only under this object's monitor, which the JVM releases even when
 * the stack has overflowed. Each method does all that can fail before it changes anything. A wake-up that fails is
 * made up for by the {@link StallMonitor}.
 */
final class IdleWorkers {
    private final WorkStealingPool pool;
    private final SpareThreads<WorkerThread> spares = new SpareThreads<>();
    private final AtomicInteger searching = new AtomicInteger();

    /** The top of a stack that is linked through {@link Worker#nextAsleep}. */
    private @Nullable Worker lastAsleep;

    private volatile int asleep;

    /** The thread that has been given a sleeping worker, until it counts as searching. */
    private volatile @Nullable WorkerThread waking;

    private volatile @Nullable WorkerThread watcher;

    /** How many threads still have a worker that was retired. */
    private volatile int displaced;

    IdleWorkers(WorkStealingPool pool, Worker[] workers) {
        this.pool = pool;
        for (int i = workers.length - 1; i >= 0; i--) {
            putToSleep(workers[i]);
        }
    }

    int asleepCount() {
        return asleep;
    }

    /** Whether a thread has been given a worker, and has yet to begin its search. */
    boolean isWaking() {
        return waking != null;
    }

    int displacedCount() {
        return displaced;
    }

    /** A queue holds a task. This is three reads, unless a worker must be woken. */
    void signal() {
        if (needsWaking()) {
            wakeOne(null);
        }
    }

    /** A run-next slot holds a task. Its worker will most likely run it at once, so a watcher is enough. */
    void signalRunNext() {
        if (watcher == null) {
            signal();
        }
    }

    /** Makes up for a wake-up that failed, whether before or after a thread was chosen for it. */
    void signalAgain() {
        LockSupport.unpark(waking);
        signal();
    }

    /** A thread that wakes counts itself as searching before it clears {@code waking}, hence the order of the reads. */
    private boolean needsWaking() {
        return asleep > 0 && !isWaking() && searching.get() == 0;
    }

    /** Gives a sleeping worker to the volunteer, or else to a spare thread or a new one. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void wakeOne(@Nullable WorkerThread volunteer) {
        WorkerThread thread;
        synchronized (this) {
            Worker worker = lastAsleep;
            if (worker == null || !needsWaking()) {
                return;
            }
            SpareThreads.Entry<WorkerThread> spare = volunteer != null ? volunteer.entry : spares.newest();
            if (spare != null) {
                thread = spare.thread;
                spares.remove(spare);
            } else {
                thread = pool.startThread();
            }
            if (watcher == thread) {
                watcher = null;
            }
            lastAsleep = worker.nextAsleep;
            waking = thread;
            asleep--;
            worker.thread = thread;
            thread.worker = worker;
        }
        if (thread != volunteer) {
            LockSupport.unpark(thread);
        }
        alertMonitor();
    }

    private void alertMonitor() {
        if (asleep == 0) {
            pool.monitor.watchClosely();
        }
    }

    /** The thread that was woken begins its search. */
    void wokeUp() {
        searching.incrementAndGet();
        synchronized (this) {
            waking = null;
        }
    }

    /** Returns false if half of the workers that are awake are searching already, so that one more would not help. */
    boolean tryStartSearching() {
        if (2 * searching.get() >= pool.size() - asleep) {
            return false;
        }
        searching.incrementAndGet();
        return true;
    }

    /** Returns true if nobody is searching now, so that the caller must check the queues. */
    boolean stopSearching() {
        return searching.decrementAndGet() == 0;
    }

    /** The thread gives up its worker, and goes on with its task. Afterwards it must check the queues. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    synchronized void release(WorkerThread thread, Worker worker) {
        if (worker.retired) {
            displaced--;
        } else {
            putToSleep(worker);
        }
        worker.thread = null;
        thread.worker = null;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void putToSleep(Worker worker) {
        worker.nextAsleep = lastAsleep;
        lastAsleep = worker;
        asleep++;
    }

    /**
     * The thread gives up its worker, and becomes spare. Afterwards it must check the queues.
     *
     * @return whether it is now the watcher
     */
    synchronized boolean fallAsleep(WorkerThread thread, Worker worker, boolean offerToWatch) {
        release(thread, worker);
        spares.add(thread.entry);
        boolean watches = offerToWatch && watcher == null;
        if (watches) {
            watcher = thread;
        }
        return watches;
    }

    /** The thread has finished a task without a worker. */
    synchronized void addSpare(WorkerThread thread) {
        spares.add(thread.entry);
    }

    /** The watcher's time is up. It searches again, unless another thread is doing so. */
    synchronized void stopWatching(WorkerThread thread) {
        if (watcher == thread) {
            watcher = null;
            wakeOne(thread);
        }
    }

    /** Returns true if the thread may end, and false if it has been given a worker after all. */
    synchronized boolean expire(WorkerThread thread) {
        spares.remove(thread.entry);
        return thread.worker == null;
    }

    /**
     * Gives a sleeping worker to a thread that is in the middle of a task. If there is none, it returns false, and marks
     * the thread as waiting for {@link #handOver}.
     */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    boolean tryTake(WorkerThread thread) {
        synchronized (this) {
            Worker worker = lastAsleep;
            if (worker == null) {
                thread.wantsWorker = true;
                return false;
            }
            worker.beginTurn();
            lastAsleep = worker.nextAsleep;
            asleep--;
            worker.thread = thread;
            thread.worker = worker;
        }
        alertMonitor();
        return true;
    }

    /**
     * A thread that is between tasks gives its worker to one that waits for it, and becomes spare. Returns false if that
     * one has stopped waiting.
     */
    boolean handOver(WorkerThread giver, WorkerThread taker) {
        synchronized (this) {
            Worker worker = giver.worker;
            if (worker == null || !taker.wantsWorker) {
                return false;
            }
            spares.add(giver.entry);
            giver.worker = null;
            worker.thread = taker;
            taker.worker = worker;
            taker.wantsWorker = false;
        }
        LockSupport.unpark(taker);
        return true;
    }

    /**
     * Puts a new worker, asleep, in the place of one whose thread is stuck. That thread keeps the old worker until its
     * task is over. Returns false if the old worker has gone to sleep meanwhile.
     */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    synchronized boolean retire(Worker stuck, Worker successor) {
        if (stuck.thread == null) {
            return false;
        }
        pool.replace(successor);
        stuck.retired = true;
        displaced++;
        successor.inheritRunNext(stuck);
        putToSleep(successor);
        return true;
    }
}
