package dev.weft;

import dev.weft.internal.SpinLock;
import dev.weft.internal.Uncaught;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@link Scope}: its children, who waits for them, and what went wrong.
 *
 * <p>One lock guards these fields, and also each child's links and joiners, so a child's end takes it once. A scope has
 * <em>ended</em> when it is sealed and has no children; it can gain none after that.
 */
abstract class Family extends Region {
    private final SpinLock lock = new SpinLock();

    /** Takes the failures of children. Without it, a failure cancels the scope and is thrown when it ends. */
    private final @Nullable Consumer<? super Throwable> supervisor;

    /** How dumps find a scope that no task owns. */
    private final Roots.@Nullable Entry root;

    private @Nullable TaskJob<?> youngest;
    private @Nullable Joiner<?> joiners;
    private @Nullable List<Throwable> failures;
    private boolean sealed;
    private boolean childCutShort;

    Family(@Nullable Job owner, @Nullable Consumer<? super Throwable> supervisor) {
        super(owner, false);
        this.supervisor = supervisor;
        this.root = owner instanceof TaskJob ? null : Roots.add(this);
    }

    /** Adds a child that has yet to run. Returns false if the scope has ended. */
    final boolean adopt(TaskJob<?> child) {
        lock.lock();
        boolean open = !sealed || youngest != null;
        if (open) {
            child.older = youngest;
            if (youngest != null) {
                youngest.younger = child;
            }
            youngest = child;
        }
        lock.unlock();
        // A canceller marks before it takes the lock, so either it found the child, or this finds the mark.
        if (isCancelled()) {
            child.set(Parking.CANCELLED);
        }
        return open;
    }

    final void childEnded(TaskJob<?> child, @Nullable Throwable failure, boolean cutShort) {
        Throwable fatal = failure == null ? null : supervise(failure);
        if (fatal != null) {
            record(Failures.wrap(fatal));
        }
        lock.lock();
        childCutShort |= cutShort;
        unlink(child);
        Joiner<?> ofChild = markDone(child);
        Joiner<?> ofScope = null;
        if (youngest == null) {
            ofScope = Joiner.detach(joiners);
            joiners = null;
        }
        boolean ended = sealed && youngest == null;
        lock.unlock();
        if (ended && root != null) {
            root.remove();
        }
        if (fatal != null) {
            Cancellation.cancel(this);
        }
        Joiner.fireAll(ofChild);
        Joiner.fireAll(ofScope);
    }

    /** Returns the failure that the scope itself must fail with, if any. */
    private @Nullable Throwable supervise(Throwable failure) {
        if (supervisor == null) {
            return failure;
        }
        try {
            supervisor.accept(failure);
            return null;
        } catch (Throwable fromSupervisor) {
            Throwable both =
                    fromSupervisor.getCause() == failure ? fromSupervisor : Failures.merge(fromSupervisor, failure);
            if (owner != null) {
                return both;
            }
            Uncaught.report(both);
            return null;
        }
    }

    private void unlink(TaskJob<?> child) {
        if (child.older != null) {
            child.older.younger = child.younger;
        }
        if (child.younger != null) {
            child.younger.older = child.older;
        } else {
            youngest = child.older;
        }
        child.older = child.younger = null;
    }

    private static @Nullable Joiner<?> markDone(TaskJob<?> child) {
        child.set(Parking.DONE);
        Joiner<?> waiting = Joiner.detach(child.joiners);
        child.joiners = null;
        return waiting;
    }

    /** Ends a lazy task that will never run, and so was never adopted. */
    final void discard(TaskJob<?> child) {
        lock.lock();
        Joiner<?> waiting = markDone(child);
        lock.unlock();
        Joiner.fireAll(waiting);
    }

    final void record(Throwable failure) {
        lock.lock();
        try {
            if (failures == null) {
                failures = new ArrayList<>();
            }
            failures.add(failure);
        } finally {
            lock.unlock();
        }
    }

    /** Adds a joiner to a child, or to the scope if that is null. Returns false if there is nothing to wait for. */
    final boolean addJoiner(@Nullable TaskJob<?> child, Joiner<?> joiner) {
        lock.lock();
        boolean pending = child == null ? youngest != null : !child.has(Parking.DONE);
        if (pending && child != null) {
            child.joiners = joiner.appendTo(child.joiners);
        } else if (pending) {
            joiners = joiner.appendTo(joiners);
        }
        lock.unlock();
        return pending;
    }

    /** Returns false if the joiner has been fired, or is about to be. */
    final boolean removeJoiner(@Nullable TaskJob<?> child, Joiner<?> joiner) {
        lock.lock();
        boolean linked = joiner.isLinked();
        if (linked && child != null) {
            child.joiners = joiner.removeFrom(child.joiners);
        } else if (linked) {
            joiners = joiner.removeFrom(joiners);
        }
        lock.unlock();
        return linked;
    }

    /** Lets the scope end with its last child. Returns true if it has none, and so has ended. */
    final boolean seal() {
        lock.lock();
        sealed = true;
        boolean ended = youngest == null;
        lock.unlock();
        if (ended && root != null) {
            root.remove();
        }
        return ended;
    }

    final boolean hasEnded() {
        lock.lock();
        boolean ended = sealed && youngest == null;
        lock.unlock();
        return ended;
    }

    /** Adds the children to a list, oldest first. */
    final void addChildrenTo(List<? super TaskJob<?>> list) {
        int start = list.size();
        lock.lock();
        try {
            for (TaskJob<?> child = youngest; child != null; child = child.older) {
                list.add(child);
            }
        } finally {
            lock.unlock();
        }
        Collections.reverse(list.subList(start, list.size()));
    }

    /** Once the scope has ended: its first failure, with the others suppressed on it; or null. */
    final @Nullable Throwable failure() {
        return failures == null ? null : Failures.combine(failures);
    }

    /** Before the scope has children: has it end as if cancellation had ended one. */
    final void countAsCutShort() {
        childCutShort = true;
    }

    /** Once the scope has ended: whether cancellation ended any child. */
    final boolean wasChildCutShort() {
        return childCutShort;
    }
}
