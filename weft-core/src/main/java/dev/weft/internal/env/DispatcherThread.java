package dev.weft.internal.env;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of Weft's threads that other work is queued behind, so that plain code may not simply block it in a wait. */
public class DispatcherThread extends WeftThread {
    public DispatcherThread(String name, @Nullable Runnable loop) {
        super(name, loop);
    }

    /** Constructs one, for {@link #detached}. Each lambda in its place would add a millisecond to a program's start. */
    public record Constructor(String name, Runnable loop) implements Supplier<DispatcherThread> {
        @Override
        public DispatcherThread get() {
            return new DispatcherThread(name, loop);
        }
    }
}
