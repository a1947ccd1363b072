package dev.weft.internal.pool;

import org.jspecify.annotations.Nullable;

/**
 * The threads of a pool that are parked for lack of work. The one that parked last is used first, so that the others
 * can expire. The pool's lock guards it. No method calls another or allocates, so none can fail half-way.
 */
final class SpareThreads<T extends Thread> {
    /** A thread's own link in the list. */
    static final class Entry<T extends Thread> {
        final T thread;
        private @Nullable Entry<T> older;
        private @Nullable Entry<T> newer;
        private boolean listed;

        Entry(T thread) {
            this.thread = thread;
        }
    }

    private @Nullable Entry<T> newest;

    @Nullable
    Entry<T> newest() {
        return newest;
    }

    void add(Entry<T> entry) {
        entry.older = newest;
        if (newest != null) {
            newest.newer = entry;
        }
        newest = entry;
        entry.listed = true;
    }

    /** Does nothing if the entry is not in the list. */
    void remove(Entry<T> entry) {
        if (entry.older != null) {
            entry.older.newer = entry.newer;
        }
        if (entry.newer != null) {
            entry.newer.older = entry.older;
        } else if (entry.listed) {
            newest = entry.older;
        }
        entry.older = entry.newer = null;
        entry.listed = false;
    }
}
