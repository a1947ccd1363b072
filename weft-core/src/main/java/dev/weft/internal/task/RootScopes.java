package dev.weft.internal.task;

import dev.weft.internal.util.SpinLock;
import java.lang.invoke.VarHandle;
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
 * <p>Each thread adds to one of several rings, so that threads which start futures at once seldom share a lock. A ring
 * links pages of entries. A scope leaves its page without the lock, so the workers that end futures do not hold up the thread
 * that starts them; only the last to leave a page takes that out of the ring.
 */
public final class RootScopes {
    private static final int STRIPES = 32;
    private static final int PAGE_SIZE = 32;
    private static final RootScopes[] ALL = new RootScopes[STRIPES];
    private static final ReferenceQueue<ScopeState> COLLECTED = new ReferenceQueue<>();

    static {
        for (int i = 0; i < STRIPES; i++) {
            ALL[i] = new RootScopes();
        }
    }

    private final SpinLock lock = new SpinLock();
    private final Page head = new Page(this, 0);

    private RootScopes() {}

    @SuppressWarnings("deprecation") // threadId() is not in Java 17.
    static Entry add(ScopeState scope) {
        sweep();
        Entry entry = new Entry(scope);
        ALL[(int) Thread.currentThread().getId() & (STRIPES - 1)].place(entry);
        Consumer<ScopeState> listener = TaskHooks.onRootScope;
        if (listener != null) {
            listener.accept(scope);
        }
        return entry;
    }

    private void place(Entry entry) {
        lock.lock();
        try {
            Page page = head.previous;
            if (page.used == page.entries.length) {
                page = new Page(this, PAGE_SIZE);
                page.previous = head.previous;
                page.next = head;
                page.previous.next = head.previous = page;
            }
            entry.page = page;
            entry.index = page.used++;
            page.entries[entry.index] = entry;
            if (page.used == PAGE_SIZE) {
                page.full = true;
            }
        } finally {
            lock.unlock();
        }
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
            for (Page page = head.next; page != head; page = page.next) {
                for (Entry entry : page.entries) {
                    ScopeState scope = entry == null ? null : entry.get();
                    if (scope != null) {
                        scopes.add(scope);
                    }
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

    /** Some places in a ring, each of which is used once. The links are under that ring's lock. */
    private static final class Page {
        private final RootScopes ring;
        private final @Nullable Entry[] entries;
        private Page previous = this;
        private Page next = this;
        private int used;

        /** Set once the last place has its entry. */
        private volatile boolean full;

        Page(RootScopes ring, int size) {
            this.ring = ring;
            this.entries = new Entry[size];
        }

        /** Of two that leave at once, the fence lets at least one see that the other has. Both may then unlink it. */
        void leave(int index) {
            entries[index] = null;
            VarHandle.fullFence();
            if (isSpent()) {
                ring.lock.lock();
                previous.next = next;
                next.previous = previous;
                previous = next = this;
                ring.lock.unlock();
            }
        }

        private boolean isSpent() {
            boolean spent = full;
            for (int i = entries.length - 1; spent && i >= 0; i--) {
                spent = entries[i] == null;
            }
            return spent;
        }
    }

    /** One scope's place. */
    static final class Entry extends WeakReference<ScopeState> {
        /** Null only if there was no memory for a page. */
        private @Nullable Page page;

        private int index;

        private Entry(ScopeState scope) {
            super(scope, COLLECTED);
        }

        /** Removing it again does nothing. */
        void remove() {
            if (page != null) {
                page.leave(index);
            }
        }
    }
}
