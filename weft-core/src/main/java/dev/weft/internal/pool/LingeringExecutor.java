package dev.weft.internal.pool;

import dev.weft.internal.env.Uncaught;
import dev.weft.internal.env.WeftThread;
import dev.weft.internal.util.Patience;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a thread that has finished a task spin for a few microseconds, in case another task comes. Code that makes one
 * blocking call after another then finds a thread awake, where waking or starting one costs ten times as much as the
 * hand-over. At most one thread lingers at a time.
 */
final class LingeringExecutor implements Executor {
    private static final AtomicReferenceFieldUpdater<LingeringExecutor, @Nullable Object> SLOT =
            AtomicReferenceFieldUpdater.newUpdater(LingeringExecutor.class, Object.class, "slot");

    private static final Object LINGERING = new Object();
    private static final long LINGER_NANOS = 8_000;

    /** A virtual thread is not preempted, so after this many tasks it lets others have its carrier. */
    private static final int MAX_TASKS_IN_A_ROW = 256;

    private final Executor threads;

    /** Null, LINGERING, or the task that has been handed to the thread that lingers. Only that thread clears it. */
    private volatile @Nullable Object slot;

    private final Patience patience = new Patience(LINGER_NANOS, false);
    private final BooleanSupplier isHanded = this::isHanded;

    LingeringExecutor(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable task) {
        Handed handed = new Handed(task, Thread.currentThread().getContextClassLoader());
        if (slot != LINGERING || !SLOT.compareAndSet(this, LINGERING, handed)) {
            threads.execute(handed);
        }
    }

    private boolean isHanded() {
        return slot != LINGERING;
    }

    private @Nullable Handed linger() {
        if (slot != null || !patience.isWorthTrying() || !SLOT.compareAndSet(this, null, LINGERING)) {
            return null;
        }
        patience.spinUntil(isHanded);
        return SLOT.getAndSet(this, null) instanceof Handed next ? next : null;
    }

    private final class Handed implements Runnable {
        private @Nullable Runnable task;
        private final @Nullable ClassLoader loader;

        /** If the submitter had other work, its next task is no more urgent than that, and the cores are better used. */
        private final boolean submitterIsIdle = !WorkerThread.currentHasMoreWork();

        Handed(Runnable task, @Nullable ClassLoader loader) {
            this.task = task;
            this.loader = loader;
        }

        @Override
        public void run() {
            Handed next = this;
            for (int ran = 1; next != null; ran++) {
                next.runTask();
                next = next.submitterIsIdle && ran < MAX_TASKS_IN_A_ROW ? linger() : null;
            }
        }

        /** The thread refers to its first task for as long as it lives, so this lets go of it. */
        @SuppressWarnings("NullAway") // It is called once.
        private void runTask() {
            Runnable taken = task;
            task = null;
            // A virtual thread has the class loader of whoever gave it the task. A pool's thread outlives that.
            if (!(Thread.currentThread() instanceof WeftThread)) {
                Thread.currentThread().setContextClassLoader(loader);
            }
            Uncaught.runAfresh(taken);
        }
    }
}
