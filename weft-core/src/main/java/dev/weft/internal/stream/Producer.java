package dev.weft.internal.stream;

import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import org.jspecify.annotations.Nullable;

/** The inside of a {@code Source}. Failures pass through it unwrapped, in both directions. */
public interface Producer<T extends @Nullable Object> {
    /** Calls the sink for each element, in the caller's task and one at a time, and never again once it has failed. */
    @Suspends
    void run(SuspendingConsumer<? super T, ?> sink) throws Throwable;
}
