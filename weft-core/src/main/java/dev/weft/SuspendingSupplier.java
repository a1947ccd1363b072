package dev.weft;

import org.jspecify.annotations.Nullable;

/** A body with a result, which may suspend. */
@FunctionalInterface
public interface SuspendingSupplier<T extends @Nullable Object, E extends Throwable> {
    @Suspends
    T get() throws E;
}
