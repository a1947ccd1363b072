package dev.weft.internal.task;

import dev.weft.internal.util.SpinLock;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The scopes that no task owns, from which a dump reaches every task. A scope leaves when it ends. The references are
 * weak, so tasks that nothing could ever wake are collected as if there were no registry.
 *
 * <p>Each thread adds to one of several rings, so that threads which start futures at once seldom share a lock.
 */
public final class RootScopes {
    private static final int STRIPES = 32;
    private static final RootScopes[] ALL = new RootScopes[STRIPES];
    private static final ReferenceQueue<ScopeState> COLLECTED = new ReferenceQueue<>();

    static {
        for (int i = 0; i < STRIPES; i++) {
            ALL[i] = new RootScopes();
        }
    }

    private final SpinLock lock = new SpinLock();
    private final Entry head = new Entry(null, this);

    private RootScopes() {}

    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    static Entry add(ScopeState scope) {
        sweep();
        RootScopes ring = ALL[(int) Thread.currentThread().getId() & (STRIPES - 1)];
        Entry entry = new Entry(scope, ring);
        entry.next = ring.head;
        ring.lock.lock();
        entry.previous = ring.head.previous;
        entry.previous.next = ring.head.previous = entry;
        ring.lock.unlock();
        Consumer<ScopeState> listener = TaskHooks.onRootScope;
        if (listener != null) {
            listener.accept(scope);
        }
        return entry;
    }

    /** The scopes that have not ended. Those that one thread made are in the order that it made them. */
    public static List<ScopeState> list() {
        sweep();
        List<ScopeState> scopes = new ArrayList<>();
        for (RootScopes ring : ALL) {
            ring.addTo(scopes);
        }
        return scopes;
    }

    private void addTo(List<ScopeState> scopes) {
        lock.lock();
        try {
            for (Entry entry = head.next; entry != head; entry = entry.next) {
                ScopeState scope = entry.get();
                if (scope != null) {
                    scopes.add(scope);
                }
            }
        } finally {
            lock.unlock();
        }
    }

    private static void sweep() {
        for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
            ((Entry) dead).remove();
        }
    }

    /** A place in a ring. The links are under that ring's lock, and point to the entry itself once it has left. */
    static final class Entry extends WeakReference<ScopeState> {
        private final RootScopes ring;
        private Entry previous = this;
        private Entry next = this;

        private Entry(@Nullable ScopeState scope, RootScopes ring) {
            super(scope, scope == null ? null : COLLECTED);
            this.ring = ring;
        }

        /** Removing it again does nothing. */
        void remove() {
            ring.lock.lock();
            previous.next = next;
            next.previous = previous;
            previous = next = this;
            ring.lock.unlock();
        }
    }
}
