package dev.weft;

import org.jspecify.annotations.Nullable;

/** A body with two arguments and no result, which may suspend. */
@FunctionalInterface
public interface SuspendingBiConsumer<T extends @Nullable Object, U extends @Nullable Object, E extends Throwable> {
    @Suspends
    void accept(T first, U second) throws E;
}
