package dev.weft.internal.job;

import org.jspecify.annotations.Nullable;

/**
 * A wait that is already in a queue when its job parks, and so has nothing to register. Channel operations are the only
 * ones, and the commonest of all waits. Testing for this class gives them call sites with one target, which the JIT
 * inlines, where a call on {@link Wait} has a dozen.
 */
public abstract class QueuedWait extends Wait<@Nullable Object> {
    @Override
    protected abstract @Nullable Object result();
}
