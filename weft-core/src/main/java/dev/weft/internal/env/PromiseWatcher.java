package dev.weft.internal.env;

import org.jspecify.annotations.Nullable;

/** An {@link Environment} that must know what promises wait for. Unlike tasks, they may run without passing through it. */
public interface PromiseWatcher {
    /** The coroutine of a promise has begun a wait, whose {@link Reach} can be asked; or, if that is null, ended. */
    void waits(Object promise, @Nullable Object wait);
}
