package dev.weft.internal.stream.chain;

import dev.weft.SuspendingConsumer;
import org.jspecify.annotations.Nullable;

/** The action at the end of one run's chain, with the guard that watches it. */
public final class GuardedAction<T extends @Nullable Object> extends Guard {
    final SuspendingConsumer<? super T, ?> action;

    public GuardedAction(SuspendingConsumer<? super T, ?> action) {
        this.action = action;
    }

    /** Returns a sink that gives every element to the action. */
    public Sink<T> sink() {
        return Site.of(action.getClass()).stage(Template.CONSUME, this, Sinks.<T>discard());
    }
}
