package dev.weft;

import org.jspecify.annotations.Nullable;

/** A body with an argument and no result, which may suspend. */
@FunctionalInterface
public interface SuspendingConsumer<T extends @Nullable Object, E extends Throwable> {
    @Suspends
    void accept(T value) throws E;
}
