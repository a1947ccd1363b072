package dev.weft.internal.pool;

import org.jspecify.annotations.Nullable;

/** A task that has room for one link, so that it can be queued when there is no memory for a node. */
public interface SelfLinking extends Runnable {
    /** Stores a link, and returns the one that was stored before. */
    @Nullable
    SelfLinking swapLink(@Nullable SelfLinking next);
}
