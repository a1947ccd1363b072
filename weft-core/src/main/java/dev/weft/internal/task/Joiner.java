package dev.weft.internal.task;

import dev.weft.internal.job.Wait;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A wait for a task or a scope to end. The joiners of one form a ring, oldest first, under the scope's lock. Whoever
 * detaches the ring fires them, after unlocking.
 */
public abstract class Joiner<T extends @Nullable Object> extends Wait<T> {
    private @Nullable Joiner<?> previous;
    private @Nullable Joiner<?> next;

    /** What it waited for has ended. It must not throw. */
    protected abstract void fire();

    /** Returns the ring with this joiner at its end. */
    final Joiner<?> appendTo(@Nullable Joiner<?> first) {
        if (first == null) {
            previous = next = this;
            return this;
        }
        Joiner<?> last = Objects.requireNonNull(first.previous);
        previous = last;
        next = first;
        first.previous = last.next = this;
        return first;
    }

    final boolean isLinked() {
        return previous != null;
    }

    /** Returns the ring without this joiner, which is linked. */
    final @Nullable Joiner<?> removeFrom(@Nullable Joiner<?> first) {
        Joiner<?> before = Objects.requireNonNull(previous);
        Joiner<?> after = Objects.requireNonNull(next);
        before.next = after;
        after.previous = before;
        previous = next = null;
        return after == this ? null : first == this ? after : first;
    }

    /** Turns a ring into a chain of joiners that are no longer linked, for {@link #fireAll}. */
    static @Nullable Joiner<?> detach(@Nullable Joiner<?> first) {
        if (first != null) {
            Objects.requireNonNull(first.previous).next = null;
        }
        for (Joiner<?> each = first; each != null; each = each.next) {
            each.previous = null;
        }
        return first;
    }

    static void fireAll(@Nullable Joiner<?> first) {
        Joiner<?> each = first;
        while (each != null) {
            Joiner<?> after = each.next;
            each.next = null;
            each.fire();
            each = after;
        }
    }

    @Override
    public boolean commits() {
        return false;
    }
}
