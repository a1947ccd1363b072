package dev.weft.sync;

import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.internal.util.Headroom;

/**
 * Lets holders of a {@link Mutex} wait for a change in what it guards. Wait in a loop that tests for that change, since
 * another task may undo it first. To limit the wait, put it in {@link Weft#timeoutOrNull}.
 *
 * <pre>{@code
 * Mutex mutex = new Mutex();
 * Condition notEmpty = mutex.newCondition();
 * Queue<String> jobs = new ArrayDeque<>();
 * String job = mutex.withLock(() -> {
 *     while (jobs.isEmpty()) {
 *         notEmpty.await();
 *     }
 *     return jobs.remove();
 * });
 * }</pre>
 */
public final class Condition {
    private final Mutex mutex;
    private final WaitQueue queue = new WaitQueue();

    Condition(Mutex mutex) {
        this.mutex = mutex;
    }

    /**
     * Unlocks the mutex, waits for a signal, and locks it again. Cancellation ends the wait for a signal, and uses up
     * none. Whether this returns or throws, the caller holds the mutex afterwards.
     *
     * @throws IllegalStateException if the caller does not hold the mutex
     */
    @Suspends
    public void await() {
        Object self = Weft.self();
        if (!mutex.isHeldBy(self)) {
            throw new IllegalStateException("Cannot await " + this + ": " + self + " must lock the mutex first");
        }
        Sleeper sleeper = new Sleeper();
        try {
            Weft.await(sleeper);
        } finally {
            if (sleeper.unlocked) {
                Weft.shield(mutex::lock);
            }
        }
    }

    /** Wakes the oldest waiter, if there is one. Any code may call it, with or without the mutex. */
    public void signal() {
        Headroom.toSignal();
        Waiter oldest;
        queue.lock();
        try {
            oldest = queue.poll();
        } finally {
            queue.unlock();
        }
        if (oldest != null) {
            oldest.resume();
        }
    }

    /** Wakes every waiter. Any code may call it, with or without the mutex. */
    public void signalAll() {
        Headroom.toSignal();
        queue.resumeAll();
    }

    @Override
    public String toString() {
        return "a condition of " + mutex;
    }

    private final class Sleeper extends Waiter {
        boolean unlocked;

        Sleeper() {
            super(queue);
        }

        @Override
        boolean tryPass() {
            return false;
        }

        /** It joins the queue before it unlocks, so the next holder's signal finds it. */
        @Override
        public void onSuspend(Handle handle) {
            super.onSuspend(handle);
            unlocked = true;
            mutex.unlock();
        }

        @Override
        public String toString() {
            return Condition.this.toString();
        }
    }
}
