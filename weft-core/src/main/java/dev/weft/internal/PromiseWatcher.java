package dev.weft.internal;

import org.jspecify.annotations.Nullable;

/** An {@link Environment} that must know what promises wait for. Unlike tasks, they may run without passing through it. */
public interface PromiseWatcher {
    /** The coroutine of a promise has begun a wait, which {@link Backstage#reach} can classify; or, if that is null, ended. */
    void waits(Object promise, @Nullable Object wait);
}
