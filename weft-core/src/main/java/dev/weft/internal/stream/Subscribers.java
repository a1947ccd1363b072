package dev.weft.internal.stream;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set that is read far more often than it changes, and that keeps its order so that a simulation can be replayed. */
final class Subscribers<S> {
    private final Set<S> members = new LinkedHashSet<>();

    /** Null after a change, so that many changes in a row cost one copy. */
    private volatile @Nullable List<S> snapshot;

    synchronized void add(S member) {
        members.add(member);
        snapshot = null;
    }

    synchronized void remove(S member) {
        members.remove(member);
        snapshot = null;
    }

    synchronized int size() {
        return members.size();
    }

    /** The members at this moment, oldest first. */
    List<S> all() {
        List<S> known = snapshot;
        return known != null ? known : copy();
    }

    private synchronized List<S> copy() {
        List<S> copy = List.copyOf(members);
        snapshot = copy;
        return copy;
    }
}
