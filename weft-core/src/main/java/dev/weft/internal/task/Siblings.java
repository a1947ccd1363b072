package dev.weft.internal.task;

import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.ParentRegion;
import dev.weft.internal.util.SpinLock;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Some children of one scope that began at about the same time, and the lock that guards their links and joiners. A
 * scope with many children has many of these. Workers steal neighbouring tasks, so they seldom meet at one lock, or at
 * that of the group which is being filled.
 *
 * <p>The caller holds the lock, except where a method says that it takes it.
 */
class Siblings extends SpinLock {
    private static final int FULL = 64;

    final ScopeState scope;

    // The scope's other groups. These two are under the lock of its Children.
    @Nullable
    Siblings older;

    @Nullable
    Siblings newer;

    private @Nullable TaskJob<?> oldest;
    private @Nullable TaskJob<?> youngest;
    private int size;

    /** How far a cancellation has got. It pokes each child without the lock, while others may end. */
    private @Nullable TaskJob<?> nextToPoke;

    Siblings(ScopeState scope) {
        this.scope = scope;
    }

    final boolean isEmpty() {
        return size == 0;
    }

    final boolean hasRoom() {
        return size < FULL;
    }

    /** Takes the lock, and adds a child. It refuses if the group is full, or is empty and so is leaving its scope. */
    final boolean tryAdd(TaskJob<?> child) {
        lock();
        boolean open = !isEmpty() && hasRoom();
        if (open) {
            add(child);
        }
        unlock();
        return open;
    }

    final void add(TaskJob<?> child) {
        child.siblings = this;
        child.older = youngest;
        if (youngest != null) {
            youngest.younger = child;
        } else {
            oldest = child;
        }
        youngest = child;
        size++;
    }

    final void remove(TaskJob<?> child) {
        if (nextToPoke == child) {
            nextToPoke = child.younger;
        }
        if (child.older != null) {
            child.older.younger = child.younger;
        } else {
            oldest = child.younger;
        }
        if (child.younger != null) {
            child.younger.older = child.older;
        } else {
            youngest = child.older;
        }
        child.older = child.younger = null;
        size--;
    }

    final void addTo(List<? super TaskJob<?>> list) {
        for (TaskJob<?> child = oldest; child != null; child = child.younger) {
            list.add(child);
        }
    }

    final ParentRegion mark(ParentRegion lastSoFar) {
        ParentRegion last = lastSoFar;
        for (TaskJob<?> child = oldest; child != null; child = child.younger) {
            last = Cancellation.mark(child, last);
        }
        nextToPoke = oldest;
        return last;
    }

    /** Takes the lock. */
    @Nullable
    final TaskJob<?> takeNextToPoke() {
        lock();
        TaskJob<?> child = nextToPoke;
        nextToPoke = child == null ? null : child.younger;
        unlock();
        return child;
    }
}
