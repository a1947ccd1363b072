package dev.weft.internal.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The tasks of a {@link WorkStealingPool} that belong to no worker. Any thread may use it. */
final class SharedQueue {
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();

    // The tasks for which there was no memory, oldest first. These change under this object's monitor.
    private volatile @Nullable SelfLinking firstLinked;
    private @Nullable SelfLinking lastLinked;

    void add(Runnable task) {
        queue.add(task);
    }

    synchronized void addWithoutMemory(SelfLinking task) {
        task.swapLink(null);
        if (lastLinked == null) {
            firstLinked = task;
        } else {
            lastLinked.swapLink(task);
        }
        lastLinked = task;
    }

    @Nullable
    Runnable poll() {
        Runnable task = firstLinked == null ? null : pollLinked();
        return task != null ? task : queue.poll();
    }

    private synchronized @Nullable Runnable pollLinked() {
        SelfLinking task = firstLinked;
        if (task != null && (firstLinked = task.swapLink(null)) == null) {
            lastLinked = null;
        }
        return task;
    }

    boolean isEmpty() {
        return firstLinked == null && queue.isEmpty();
    }

    /** An estimate, which leaves out the tasks that were added without memory. */
    int size() {
        return queue.size();
    }
}
