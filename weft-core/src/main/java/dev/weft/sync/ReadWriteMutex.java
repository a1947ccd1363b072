package dev.weft.sync;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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

    // Under the queue's monitor. Whoever removes a holder or a waiter then calls admitWaiters.
    private final Set<Object> holders = new LinkedHashSet<>();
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
        Object self = enter(false, body);
        try {
            return body.get();
        } finally {
            leave(self);
        }
    }

    /**
     * Runs a body with no result while nobody writes. Cancellation ends the wait for the lock, and then acts on the
     * body.
     */
    @Suspends
    public <E extends Throwable> void withReadLock(SuspendingRunnable<E> body) throws E {
        Object self = enter(false, body);
        try {
            body.run();
        } finally {
            leave(self);
        }
    }

    /** Runs the body as the only holder. Cancellation ends the wait for the lock, and then acts on the body. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T withWriteLock(SuspendingSupplier<T, E> body) throws E {
        Object self = enter(true, body);
        try {
            return body.get();
        } finally {
            leave(self);
        }
    }

    /**
     * Runs a body with no result as the only holder. Cancellation ends the wait for the lock, and then acts on the
     * body.
     */
    @Suspends
    public <E extends Throwable> void withWriteLock(SuspendingRunnable<E> body) throws E {
        Object self = enter(true, body);
        try {
            body.run();
        } finally {
            leave(self);
        }
    }

    @Suspends
    private Object enter(boolean writes, Object body) {
        Objects.requireNonNull(body, "body");
        Weft.checkpoint();
        Entrant entrant = new Entrant(Weft.self(), writes);
        if (!entrant.isReady()) {
            Weft.await(entrant);
        }
        return entrant.self;
    }

    private void leave(Object self) {
        synchronized (queue) {
            holders.remove(self);
        }
        admitWaiters();
    }

    private void admitWaiters() {
        List<Waiter> admitted = new ArrayList<>();
        synchronized (queue) {
            while (queue.first() instanceof Entrant first && first.tryEnter()) {
                queue.remove(first);
                admitted.add(first);
            }
        }
        admitted.forEach(Waiter::resume);
    }

    /** Says who holds it. */
    @Override
    public String toString() {
        synchronized (queue) {
            if (holders.isEmpty()) {
                return description;
            }
            return description
                    + (writing ? " held for writing by " : " held for reading by ")
                    + holders.stream()
                            .limit(NAMED_HOLDERS)
                            .map(Object::toString)
                            .collect(Collectors.joining(", "))
                    + (holders.size() > NAMED_HOLDERS ? " and " + (holders.size() - NAMED_HOLDERS) + " more" : "");
        }
    }

    private final class Entrant extends Waiter {
        final Object self;
        private final boolean writes;

        Entrant(Object self, boolean writes) {
            super(queue);
            this.self = self;
            this.writes = writes;
        }

        @Override
        boolean tryPass() {
            if (holders.contains(self)) {
                throw new IllegalStateException("Cannot lock " + ReadWriteMutex.this + ": " + self
                        + " is the caller, and a ReadWriteMutex is not reentrant");
            }
            return queue.first() == null && tryEnter();
        }

        boolean tryEnter() {
            if (!holders.isEmpty() && (writes || writing)) {
                return false;
            }
            holders.add(self);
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
