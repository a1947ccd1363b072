package dev.weft;

import org.jspecify.annotations.Nullable;

/** The inside of a {@link Source}. Failures pass through it unwrapped, in both directions. */
interface Producer<T extends @Nullable Object> {
    /** Calls the sink for each element, in the caller's task and one at a time, and never again once it has failed. */
    @Suspends
    void run(SuspendingConsumer<? super T, ?> sink) throws Throwable;
}
