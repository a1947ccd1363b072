package dev.weft;

import org.jspecify.annotations.Nullable;

/** A body with an argument and a result, which may suspend. */
@FunctionalInterface
public interface SuspendingFunction<T extends @Nullable Object, R extends @Nullable Object, E extends Throwable> {
    @Suspends
    R apply(T value) throws E;
}
