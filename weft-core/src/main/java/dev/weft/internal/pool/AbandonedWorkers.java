package dev.weft.internal.pool;

import org.jspecify.annotations.Nullable;

/**
 * The retired workers that still hold tasks, newest first. Other workers steal from them once they have nothing of
 * their own to do. The tasks are not copied anywhere, so retiring a worker costs the same however many it holds.
 *
 * <p>Links change under this object's monitor. A worker leaves the list only if it is found empty there, and whoever
 * adds a task to a retired worker calls {@link #add} afterwards, so no task is left in a worker that is not listed.
 */
final class AbandonedWorkers {
    private volatile @Nullable Worker newest;
    private volatile @Nullable Worker oldest;

    boolean isEmpty() {
        return newest == null;
    }

    /** Lists a retired worker, unless it is listed already or has no tasks. */
    synchronized void add(Worker worker) {
        Worker first = newest;
        if (worker.newerAbandoned != null || worker == first || worker.hasNothingWaiting()) {
            return;
        }
        worker.olderAbandoned = first;
        if (first == null) {
            oldest = worker;
        } else {
            first.newerAbandoned = worker;
        }
        newest = worker;
    }

    /** A task of the worker that was retired last, whose stuck thread may be waiting for it. */
    @Nullable
    Runnable pollNewest() {
        Runnable task = null;
        for (Worker worker = newest; worker != null && (task = takeFrom(worker)) == null; ) {
            worker = newest;
        }
        return task;
    }

    /** A task of the worker that has been listed longest, so that none starves. This may miss one. */
    @Nullable
    Runnable pollOldest() {
        Worker worker = oldest;
        return worker == null ? null : takeFrom(worker);
    }

    private @Nullable Runnable takeFrom(Worker worker) {
        Runnable task = worker.giveAny();
        if (task == null) {
            removeIfEmpty(worker);
        }
        return task;
    }

    private synchronized void removeIfEmpty(Worker worker) {
        Worker older = worker.olderAbandoned;
        Worker newer = worker.newerAbandoned;
        if ((newer == null && worker != newest) || !worker.hasNothingWaiting()) {
            return;
        }
        if (older == null) {
            oldest = newer;
        } else {
            older.newerAbandoned = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.olderAbandoned = older;
        }
        worker.olderAbandoned = worker.newerAbandoned = null;
    }

    synchronized long queuedCount() {
        long queued = 0;
        for (Worker worker = newest; worker != null; worker = worker.olderAbandoned) {
            queued += worker.queuedCount();
        }
        return queued;
    }
}
