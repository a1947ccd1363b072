package dev.weft.sync;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.internal.util.Headroom;
import dev.weft.runtime.Direct;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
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
@Direct
public final class Semaphore {
    /** There is no permit, and the queue may have waiters. */
    private static final int CONTENDED = -1;

    private final WaitQueue queue = new WaitQueue();

    /**
     * The number of free permits, or CONTENDED. It changes to and from that only under the queue's lock. No permit is
     * free while anyone waits, since a released one goes straight to the oldest waiter.
     */
    private final AtomicInteger state;

    /** Makes a semaphore with this many permits, which may be none. */
    public Semaphore(int permits) {
        if (permits < 0) {
            throw new IllegalArgumentException("permits must not be negative: " + permits);
        }
        state = new AtomicInteger(permits);
    }

    /** Waits for a permit, and takes it. Cancellation ends the wait, without a permit. */
    @Suspends
    public void acquire() {
        Weft.checkpoint();
        if (!take() && !takeBySpinning()) {
            Weft.await(new Acquirer());
        }
    }

    /**
     * Once anyone waits, every release must switch tasks, and a queue of tasks that come straight back never ends. So the
     * first to find no permit waits a moment, since a holder on another core is often about to release one.
     */
    private boolean takeBySpinning() {
        for (int attempt = 0; attempt < WaitQueue.SPIN_ATTEMPTS && state.get() != CONTENDED; attempt++) {
            WaitQueue.pause();
            if (take()) {
                return true;
            }
        }
        return false;
    }

    /** Takes a permit if there is one. Any code may call it. */
    public boolean tryAcquire() {
        Headroom.toAcquire();
        return take();
    }

    private boolean take() {
        for (int free = state.get(); free > 0; free = state.get()) {
            if (state.compareAndSet(free, free - 1)) {
                return true;
            }
        }
        return false;
    }

    /** Adds a permit, whether or not the caller took one. Any code may call it. */
    public void release() {
        while (true) {
            int free = state.get();
            if (free == Integer.MAX_VALUE) {
                throw new IllegalStateException("A semaphore cannot hold more than " + free + " permits");
            }
            if (free == CONTENDED ? passOn() : state.compareAndSet(free, free + 1)) {
                return;
            }
        }
    }

    /** Gives the permit to the oldest waiter. Returns false if there is none after all. */
    private boolean passOn() {
        Headroom.toSignal();
        Waiter oldest;
        queue.lock();
        try {
            oldest = queue.poll();
            if (queue.first() == null) {
                state.compareAndSet(CONTENDED, 0);
            }
        } finally {
            queue.unlock();
        }
        if (oldest != null) {
            oldest.resume();
        }
        return oldest != null;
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
        return Math.max(0, state.get());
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
            while (!take()) {
                if (state.get() == CONTENDED || state.compareAndSet(0, CONTENDED)) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public String toString() {
            return "a permit of " + Semaphore.this;
        }
    }
}
