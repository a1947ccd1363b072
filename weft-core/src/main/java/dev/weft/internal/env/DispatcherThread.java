package dev.weft.internal.env;

import org.jspecify.annotations.Nullable;

/** One of Weft's threads that other work is queued behind, so that plain code may not simply block it in a wait. */
public class DispatcherThread extends WeftThread {
    public DispatcherThread(String name, @Nullable Runnable loop) {
        super(name, loop);
    }
}
