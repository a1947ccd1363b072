package dev.weft.internal.env;

import org.jspecify.annotations.Nullable;

/** An action that an {@link Environment} runs once, later. The fields belong to the {@link TimerService} that holds it. */
public final class Timer {
    public final Runnable action;

    /** The service that it was last given to. */
    @Nullable
    TimerService service;

    long due;
    int slot;

    @Nullable
    Timer previous;

    @Nullable
    Timer next;

    /** The action must be brief, and must not block. */
    public Timer(Runnable action) {
        this.action = action;
    }
}
