package dev.weft.internal.pool;

import dev.weft.internal.env.PlacedWork;

/** A task that can be told that it will not be run after all, once it is too late to throw to whoever submitted it. */
public interface Rejectable extends PlacedWork {
    void reject(Throwable reason);
}
