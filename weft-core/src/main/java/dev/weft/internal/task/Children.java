package dev.weft.internal.task;

import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.ParentRegion;
import dev.weft.internal.job.Parking;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the children of a scope, and who waits for the last of them. They are in a list of {@link Siblings}, each group
 * with a lock of its own. This object is the first group, and its lock also guards the list and these fields. So a child
 * of a small scope takes one lock to end, and in a large scope only the last of each group takes this one. Whoever holds
 * both takes this one first.
 *
 * <p>A scope has <em>ended</em> when it is sealed and has no children; it can gain none after that. Unlike the methods
 * that it inherits, those here take the locks that they need.
 */
final class Children extends Siblings {
    private volatile Siblings newest = this;

    /** The group whose children a cancellation is poking. */
    private volatile @Nullable Siblings poking;

    private @Nullable Joiner<?> joiners;
    private boolean sealed;

    Children(ScopeState scope) {
        super(scope);
    }

    private boolean areNone() {
        return isEmpty() && newest == this;
    }

    /**
     * Adds a child that has yet to run. Returns false if the scope has ended.
     *
     * @param lazy whether the child may have joiners already, and so must stay under the first group's lock
     */
    boolean adopt(TaskJob<?> child, boolean lazy) {
        Siblings group = newest;
        boolean open = (!lazy && group != this && group.tryAdd(child)) || adoptUnderLock(child, lazy);
        // A canceller marks before it takes the locks, so either it found the child, or this finds the mark.
        if (scope.isCancelled()) {
            child.set(Parking.CANCELLED);
        }
        return open;
    }

    private boolean adoptUnderLock(TaskJob<?> child, boolean lazy) {
        lock();
        try {
            if (sealed && areNone()) {
                return false;
            }
            if (lazy || (newest == this && hasRoom())) {
                add(child);
            } else {
                Siblings group = new Siblings(scope);
                group.add(child);
                group.older = newest;
                newest.newer = group;
                newest = group;
            }
            return true;
        } finally {
            unlock();
        }
    }

    /** Marks a child as done, and tells its joiners. If {@code fatal}, it cancels the scope before they can go on. */
    void end(TaskJob<?> child, boolean fatal) {
        Siblings locked = child.siblings;
        locked.lock();
        locked.remove(child);
        Joiner<?> ofChild = markDone(child);
        if (locked != this && locked.isEmpty()) {
            locked.unlock();
            lock();
            unlink(locked);
            locked = this;
        }
        Joiner<?> ofScope = null;
        boolean ended = false;
        if (locked == this && areNone()) {
            ofScope = Joiner.detach(joiners);
            joiners = null;
            ended = sealed;
        }
        locked.unlock();
        if (ended) {
            scope.ended();
        }
        if (fatal) {
            Cancellation.cancel(scope);
        }
        Joiner.fireAll(ofChild);
        Joiner.fireAll(ofScope);
    }

    /** Ends a lazy task that will never run, and so was never adopted. */
    void discard(TaskJob<?> child) {
        lock();
        Joiner<?> waiting = markDone(child);
        unlock();
        Joiner.fireAll(waiting);
    }

    private static @Nullable Joiner<?> markDone(TaskJob<?> child) {
        child.set(Parking.DONE);
        Joiner<?> waiting = Joiner.detach(child.joiners);
        child.joiners = null;
        return waiting;
    }

    @SuppressWarnings("NullAway") // Only the first group has no older one.
    private void unlink(Siblings group) {
        if (poking == group) {
            poking = group.newer;
        }
        group.older.newer = group.newer;
        if (group.newer != null) {
            group.newer.older = group.older;
        } else {
            newest = group.older;
        }
        group.older = group.newer = null;
    }

    /** Returns true if there are no children, so that the scope has ended. */
    boolean seal() {
        lock();
        sealed = true;
        boolean ended = areNone();
        unlock();
        if (ended) {
            scope.ended();
        }
        return ended;
    }

    boolean haveEnded() {
        lock();
        boolean ended = sealed && areNone();
        unlock();
        return ended;
    }

    /** Returns false if there are no children to wait for. */
    boolean addJoiner(Joiner<?> joiner) {
        lock();
        boolean pending = !areNone();
        if (pending) {
            joiners = joiner.appendTo(joiners);
        }
        unlock();
        return pending;
    }

    /** Returns false if the joiner has been fired, or is about to be. */
    boolean removeJoiner(Joiner<?> joiner) {
        lock();
        boolean linked = joiner.isLinked();
        if (linked) {
            joiners = joiner.removeFrom(joiners);
        }
        unlock();
        return linked;
    }

    void addAllTo(List<? super TaskJob<?>> list) {
        lock();
        try {
            addTo(list);
            for (Siblings group = newer; group != null; group = group.newer) {
                group.lock();
                try {
                    group.addTo(list);
                } finally {
                    group.unlock();
                }
            }
        } finally {
            unlock();
        }
    }

    ParentRegion markAll(ParentRegion lastSoFar) {
        lock();
        ParentRegion last = mark(lastSoFar);
        for (Siblings group = newer; group != null; group = group.newer) {
            group.lock();
            last = group.mark(last);
            group.unlock();
        }
        poking = this;
        unlock();
        return last;
    }

    @Nullable
    TaskJob<?> nextOfAllToPoke() {
        for (Siblings group = poking; group != null; group = poking) {
            TaskJob<?> child = group.takeNextToPoke();
            if (child != null) {
                return child;
            }
            lock();
            if (poking == group) {
                poking = group.newer;
            }
            unlock();
        }
        return null;
    }
}
