package dev.weft.sync;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.runtime.Direct;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A lock that may be held across suspensions. It is not reentrant: its holder's attempt to lock it again throws. The
 * holder is a task or a thread, so a child task waits for a mutex that its parent holds. To take a lock in one task and
 * give it back in another, use a {@link Semaphore} with one permit.
 *
 * <pre>{@code
 * Mutex mutex = new Mutex("names");
 * List<String> names = new ArrayList<>();
 * mutex.withLock(() -> {
 *     Weft.sleep(Duration.ofMillis(1));
 *     names.add("ada");
 * });
 * }</pre>
 *
 * <p>Waiters are woken in the order that they came. A newcomer may take the mutex before a woken waiter gets to run,
 * which saves a switch of tasks; that waiter is then handed it directly, so none starves.
 */
@Direct
public final class Mutex {
    /*
     * Without contention, lock and unlock are one compare-and-set each. While the queue has waiters, either the state is
     * CONTENDED, so that unlock will look there, or a woken waiter is on its way to make it so.
     */
    private static final int FREE = 0;
    private static final int HELD = 1;
    private static final int CONTENDED = 2;

    private final AtomicInteger state = new AtomicInteger();
    private final WaitQueue queue = new WaitQueue();
    private final String description;

    /** Written only while the mutex is held. A racing read is exact about one thing: whether the reader holds it. */
    private @Nullable Object holder;

    /** Makes a mutex that is free. */
    public Mutex() {
        description = "a mutex";
    }

    /** Makes a mutex that is free, with a name for dumps and reports. */
    public Mutex(String name) {
        description = "mutex \"" + Objects.requireNonNull(name, "name") + "\"";
    }

    /**
     * Waits for the mutex, and takes it. Cancellation ends the wait, without the mutex.
     *
     * @throws IllegalStateException if the caller holds it already
     */
    @Suspends
    public void lock() {
        Weft.checkpoint();
        Object self = Weft.self();
        if (!state.compareAndSet(FREE, HELD)) {
            contend(self);
        }
        holder = self;
    }

    /** A holder on another core is usually about to unlock. */
    private boolean takeBySpinning() {
        for (int attempt = 0; attempt < WaitQueue.SPIN_ATTEMPTS && state.get() != CONTENDED; attempt++) {
            WaitQueue.pause();
            if (state.compareAndSet(FREE, HELD)) {
                return true;
            }
        }
        return false;
    }

    @Suspends
    private void contend(Object self) {
        if (isHeldBy(self)) {
            throw new IllegalStateException(
                    "Cannot lock " + this + ": that is the caller, and a Mutex is not reentrant");
        }
        if (takeBySpinning()) {
            return;
        }
        Locker locker = new Locker(self);
        Weft.await(locker);
        if (!locker.holds && !locker.tryPass()) {
            locker.overtaken = true;
            Weft.await(locker);
        }
    }

    /**
     * Takes the mutex if it is free. It never waits, and cancellation does not affect it; it is marked {@link Suspends}
     * because only such a method can tell which task is calling. For a lock that a plain callback can try, use a {@link
     * Semaphore} with one permit.
     */
    @Suspends
    public boolean tryLock() {
        Object self = Weft.self();
        boolean taken = state.compareAndSet(FREE, HELD);
        if (taken) {
            holder = self;
        }
        return taken;
    }

    /**
     * Gives back the mutex, which the caller must hold.
     *
     * @throws IllegalStateException if it is not locked
     */
    public void unlock() {
        holder = null;
        int seen = state.compareAndExchange(HELD, FREE);
        if (seen == FREE) {
            throw new IllegalStateException("Cannot unlock " + description + ": it is not locked");
        }
        if (seen == CONTENDED) {
            passOn();
        }
    }

    private void passOn() {
        Locker next;
        queue.lock();
        try {
            next = (Locker) queue.poll();
            if (next != null && next.overtaken) {
                next.holds = true;
                holder = next.self;
            } else {
                state.set(FREE);
            }
        } finally {
            queue.unlock();
        }
        if (next != null) {
            next.resume();
        }
    }

    /** Runs the body with the mutex held. Cancellation ends the wait for the mutex, and then acts on the body. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T withLock(SuspendingSupplier<T, E> body) throws E {
        Objects.requireNonNull(body, "body");
        lock();
        try {
            return body.get();
        } finally {
            unlock();
        }
    }

    /**
     * Runs a body with no result with the mutex held. Cancellation ends the wait for the mutex, and then acts on the
     * body.
     */
    @Suspends
    public <E extends Throwable> void withLock(SuspendingRunnable<E> body) throws E {
        Objects.requireNonNull(body, "body");
        lock();
        try {
            body.run();
        } finally {
            unlock();
        }
    }

    /** Whether anyone holds the mutex. */
    public boolean isLocked() {
        return state.get() != FREE;
    }

    /** Makes a condition for holders of this mutex to wait on. */
    public Condition newCondition() {
        return new Condition(this);
    }

    boolean isHeldBy(Object self) {
        return holder == self;
    }

    /** Says who holds it. */
    @Override
    public String toString() {
        Object seen = isLocked() ? holder : null;
        return seen == null ? description : description + " held by " + seen;
    }

    private final class Locker extends Waiter {
        final Object self;
        boolean holds;

        /** It was woken once, and found the mutex taken. */
        boolean overtaken;

        Locker(Object self) {
            super(queue);
            this.self = self;
        }

        /** Win or lose, it leaves the state CONTENDED; so a woken waiter that is then cancelled strands nobody. */
        @Override
        boolean tryPass() {
            holds = state.getAndSet(CONTENDED) == FREE;
            return holds;
        }

        @Override
        void enqueue() {
            if (overtaken) {
                queue.addFirst(this);
            } else {
                queue.addLast(this);
            }
        }

        @Override
        public String toString() {
            return Mutex.this.toString();
        }
    }
}
