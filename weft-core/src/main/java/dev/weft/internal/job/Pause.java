package dev.weft.internal.job;

import org.jspecify.annotations.Nullable;

/**
 * The waits that need no event to end them. A job parks on one to give others a turn, to change dispatcher, or to
 * unwind its stack.
 */
public final class Pause extends Wait<@Nullable Void> {
    /** Goes to the back of the dispatcher's queue. */
    public static final Pause YIELD = new Pause("its turn");

    /** Moves to another dispatcher. */
    public static final Pause DEPART = new Pause("its turn");

    /** Moves back, with a result or an exception in hand. */
    public static final Pause RETURN = new Pause("its turn");

    /** Moves the frames to the heap, and goes straight on. */
    public static final Pause UNWIND = new Pause("its stack to unwind");

    /** A job unwinds each time that its regions, or its sources, nest this much deeper. It divides 256. */
    public static final int UNWIND_INTERVAL = 32;

    private final String reason;

    private Pause(String reason) {
        this.reason = reason;
    }

    @Override
    protected @Nullable Void result() {
        return null;
    }

    @Override
    public boolean commits() {
        return this == RETURN;
    }

    @Override
    public String toString() {
        return reason;
    }
}
