package dev.weft;

import org.jspecify.annotations.Nullable;

/** Plain code with a result, which may block its thread. */
@FunctionalInterface
public interface BlockingSupplier<T extends @Nullable Object, E extends Throwable> {
    T get() throws E, InterruptedException;
}
