package dev.weft;

import org.jspecify.annotations.Nullable;

/** A body with two arguments and a result, which may suspend. */
@FunctionalInterface
public interface SuspendingBiFunction<
        T extends @Nullable Object, U extends @Nullable Object, R extends @Nullable Object, E extends Throwable> {
    @Suspends
    R apply(T first, U second) throws E;
}
