package dev.weft.sync;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A count of permits, which limits how many tasks do something at once. Permits are given out strictly in the order
 * that they were asked for, and anyone may release one.
 *
 * <pre>{@code
 * Semaphore downloads = new Semaphore(4);
 * Weft.scope(scope -> {
 *     for (int i = 0; i < 100; i++) {
 *         scope.launch(() -> downloads.withPermit(() -> Weft.sleep(Duration.ofMillis(10))));
 *     }
 * });
 * }</pre>
 */
public final class Semaphore {
    private final WaitQueue queue = new WaitQueue();

    /** Under the queue's monitor. It is zero while anyone waits, since a released permit goes straight to the oldest. */
    private int available;

    /** Makes a semaphore with this many permits, which may be none. */
    public Semaphore(int permits) {
        if (permits < 0) {
            throw new IllegalArgumentException("permits must not be negative: " + permits);
        }
        available = permits;
    }

    /** Waits for a permit, and takes it. Cancellation ends the wait, without a permit. */
    @Suspends
    public void acquire() {
        Weft.checkpoint();
        if (!tryAcquire()) {
            Weft.await(new Acquirer());
        }
    }

    /** Takes a permit if there is one. Any code may call it. */
    public boolean tryAcquire() {
        synchronized (queue) {
            if (available == 0) {
                return false;
            }
            available--;
            return true;
        }
    }

    /** Adds a permit, whether or not the caller took one. Any code may call it. */
    public void release() {
        Waiter oldest;
        synchronized (queue) {
            oldest = queue.poll();
            if (oldest == null) {
                if (available == Integer.MAX_VALUE) {
                    throw new IllegalStateException("A semaphore cannot hold more than " + available + " permits");
                }
                available++;
                return;
            }
        }
        oldest.resume();
    }

    /** Runs the body with a permit. Cancellation ends the wait for the permit, and then acts on the body. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T withPermit(SuspendingSupplier<T, E> body) throws E {
        Objects.requireNonNull(body, "body");
        acquire();
        try {
            return body.get();
        } finally {
            release();
        }
    }

    /**
     * Runs a body with no result with a permit. Cancellation ends the wait for the permit, and then acts on the body.
     */
    @Suspends
    public <E extends Throwable> void withPermit(SuspendingRunnable<E> body) throws E {
        Objects.requireNonNull(body, "body");
        acquire();
        try {
            body.run();
        } finally {
            release();
        }
    }

    /** How many permits could be taken now. */
    public int availablePermits() {
        synchronized (queue) {
            return available;
        }
    }

    @Override
    public String toString() {
        return "a semaphore with " + availablePermits() + " free";
    }

    private final class Acquirer extends Waiter {
        Acquirer() {
            super(queue);
        }

        @Override
        boolean tryPass() {
            return tryAcquire();
        }

        @Override
        public String toString() {
            return "a permit of " + Semaphore.this;
        }
    }
}
