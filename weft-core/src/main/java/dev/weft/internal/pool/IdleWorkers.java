package dev.weft.internal.pool;

import dev.weft.internal.util.SpinLock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which workers are asleep, and when to wake one. A worker is running, searching for work, or asleep; and one sleeper
 * may be the watcher, which wakes on a timer. While any worker sleeps:
 *
 * <ul>
 *   <li>if a queue holds a task, some worker is searching;
 *   <li>if a run-next slot holds one, some worker is searching or watching.
 * </ul>
 *
 * Whoever adds a task checks these afterwards, and so does whoever stops searching or watching. Both write before they
 * read, and all of it is volatile, so one of the two sees the other. The fields change only under the lock.
 */
final class IdleWorkers {
    private final SpinLock lock = new SpinLock();
    private final Deque<Worker> sleepers;
    private volatile int searching;
    private volatile boolean anyAsleep = true;
    private volatile @Nullable Worker watcher;

    /** Workers begin asleep; their threads start when they are first woken. */
    IdleWorkers(Worker[] workers) {
        sleepers = new ArrayDeque<>(List.of(workers));
    }

    /** A queue holds a task. Two reads, unless a worker must be woken. */
    void signal() {
        if (anyAsleep && searching == 0) {
            wakeOne();
        }
    }

    /** A run-next slot holds a task. Its worker will most likely run it at once, so a watcher is enough. */
    void signalRunNext() {
        if (watcher == null) {
            signal();
        }
    }

    private void wakeOne() {
        lock.lock();
        Worker woken = searching == 0 ? sleepers.peek() : null;
        if (woken != null) {
            rouse(woken);
        }
        lock.unlock();
        if (woken != null) {
            woken.unpark();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void rouse(Worker worker) {
        searching++;
        sleepers.remove(worker);
        anyAsleep = !sleepers.isEmpty();
        if (watcher == worker) {
            watcher = null;
        }
        worker.asleep = false;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    void startSearching() {
        lock.lock();
        searching++;
        lock.unlock();
    }

    /** Returns true if nobody is searching now, so that the caller must check the queues. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    boolean stopSearching() {
        lock.lock();
        boolean last = --searching == 0;
        lock.unlock();
        return last;
    }

    /** A searcher gives up. Returns true if it is now the watcher. Either way it must check the queues. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    boolean fallAsleep(Worker worker, boolean offerToWatch) {
        lock.lock();
        boolean watches = offerToWatch && watcher == null;
        if (watches) {
            watcher = worker;
        }
        worker.asleep = true;
        sleepers.push(worker);
        anyAsleep = true;
        searching--;
        lock.unlock();
        return watches;
    }

    /** The watcher's time is up, and it searches again. */
    void stopWatching(Worker worker) {
        lock.lock();
        if (worker.asleep) {
            rouse(worker);
        }
        lock.unlock();
    }
}
