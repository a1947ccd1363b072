package dev.weft.sync;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A lock for many readers or one writer. They are let in strictly in the order that they came, so neither kind starves:
 * a reader waits behind a waiting writer.
 *
 * <pre>{@code
 * ReadWriteMutex lock = new ReadWriteMutex();
 * Map<String, Integer> prices = new HashMap<>();
 * lock.withWriteLock(() -> prices.put("tea", 3));
 * Integer price = lock.withReadLock(() -> prices.get("tea"));
 * }</pre>
 *
 * <p>It is not reentrant. A holder that asks again, in either mode, gets an {@link IllegalStateException}; even a second
 * read would hang whenever a writer had come in between.
 */
public final class ReadWriteMutex {
    /** A dump describes the lock once for each waiter, so the description must be short. */
    private static final int NAMED_HOLDERS = 8;

    private final WaitQueue queue = new WaitQueue();
    private final String description;

    /**
     * The holders and the waiters, by task. A waiter is here already so that admitting it takes no memory. Like the next
     * two fields, it is under the queue's lock. Whoever removes a holder or a waiter then calls admitWaiters.
     */
    private final Map<Object, Entrant> entrants = new LinkedHashMap<>();

    private int holders;
    private boolean writing;

    /** Makes a lock that is free. */
    public ReadWriteMutex() {
        description = "a read-write mutex";
    }

    /** Makes a lock that is free, with a name for dumps and reports. */
    public ReadWriteMutex(String name) {
        description = "read-write mutex \"" + Objects.requireNonNull(name, "name") + "\"";
    }

    /** Runs the body while nobody writes. Cancellation ends the wait for the lock, and then acts on the body. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T withReadLock(SuspendingSupplier<T, E> body) throws E {
        Entrant entrant = enter(false, body);
        try {
            return body.get();
        } finally {
            leave(entrant);
        }
    }

    /**
     * Runs a body with no result while nobody writes. Cancellation ends the wait for the lock, and then acts on the
     * body.
     */
    @Suspends
    public <E extends Throwable> void withReadLock(SuspendingRunnable<E> body) throws E {
        Entrant entrant = enter(false, body);
        try {
            body.run();
        } finally {
            leave(entrant);
        }
    }

    /** Runs the body as the only holder. Cancellation ends the wait for the lock, and then acts on the body. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T withWriteLock(SuspendingSupplier<T, E> body) throws E {
        Entrant entrant = enter(true, body);
        try {
            return body.get();
        } finally {
            leave(entrant);
        }
    }

    /**
     * Runs a body with no result as the only holder. Cancellation ends the wait for the lock, and then acts on the
     * body.
     */
    @Suspends
    public <E extends Throwable> void withWriteLock(SuspendingRunnable<E> body) throws E {
        Entrant entrant = enter(true, body);
        try {
            body.run();
        } finally {
            leave(entrant);
        }
    }

    @Suspends
    private Entrant enter(boolean writes, Object body) {
        Objects.requireNonNull(body, "body");
        Weft.checkpoint();
        Entrant entrant = new Entrant(Weft.self(), writes);
        try {
            if (!entrant.arrive()) {
                Weft.await(entrant);
            }
            return entrant;
        } catch (Throwable notEntered) {
            leave(entrant);
            throw notEntered;
        }
    }

    private void leave(Entrant entrant) {
        queue.lock();
        try {
            entrants.remove(entrant.self, entrant);
            if (entrant.holds) {
                holders--;
            }
        } finally {
            queue.unlock();
        }
        admitWaiters();
    }

    private void admitWaiters() {
        Waiter admitted;
        queue.lock();
        try {
            Waiter end = queue.first();
            while (end instanceof Entrant next && next.tryEnter()) {
                end = next.next;
            }
            admitted = queue.detachBefore(end);
        } finally {
            queue.unlock();
        }
        WaitQueue.resumeEach(admitted);
    }

    /** Says who holds it. */
    @Override
    public String toString() {
        queue.lock();
        try {
            if (holders == 0) {
                return description;
            }
            return description
                    + (writing ? " held for writing by " : " held for reading by ")
                    + entrants.values().stream()
                            .filter(entrant -> entrant.holds)
                            .limit(NAMED_HOLDERS)
                            .map(entrant -> entrant.self.toString())
                            .collect(Collectors.joining(", "))
                    + (holders > NAMED_HOLDERS ? " and " + (holders - NAMED_HOLDERS) + " more" : "");
        } finally {
            queue.unlock();
        }
    }

    private final class Entrant extends Waiter {
        final Object self;
        private final boolean writes;
        boolean holds;

        Entrant(Object self, boolean writes) {
            super(queue);
            this.self = self;
            this.writes = writes;
        }

        /** Returns true if it has the lock at once. */
        boolean arrive() {
            queue.lock();
            try {
                if (entrants.putIfAbsent(self, this) == null) {
                    return tryPass();
                }
            } finally {
                queue.unlock();
            }
            throw new IllegalStateException("Cannot lock " + ReadWriteMutex.this + ": " + self
                    + " is the caller, and a ReadWriteMutex is not reentrant");
        }

        @Override
        boolean tryPass() {
            return queue.first() == null && tryEnter();
        }

        boolean tryEnter() {
            if (holders > 0 && (writes || writing)) {
                return false;
            }
            holders++;
            holds = true;
            writing = writes;
            return true;
        }

        /** A writer that gives up may have been all that kept the readers behind it out. */
        @Override
        public boolean onCancel() {
            boolean withdrawn = super.onCancel();
            admitWaiters();
            return withdrawn;
        }

        @Override
        public String toString() {
            return (writes ? "the write lock of " : "the read lock of ") + ReadWriteMutex.this;
        }
    }
}
