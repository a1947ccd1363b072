package dev.weft.internal.util;

import java.time.Duration;

/** Checks the numbers that users pass, with messages that name the parameter. */
public final class Arguments {
    private Arguments() {}

    /** Returns the value, unless it is less than {@code least}. */
    public static int atLeast(int least, int value, String name) {
        return (int) atLeast((long) least, (long) value, name);
    }

    /** Returns the value, unless it is less than {@code least}. */
    public static long atLeast(long least, long value, String name) {
        if (value < least) {
            throw new IllegalArgumentException(name + " must be at least " + least + ", but is " + value);
        }
        return value;
    }

    /** Returns a duration in nanoseconds, unless it is zero or negative. */
    public static long positiveNanos(Duration value, String name) {
        long nanos = Durations.toNanos(value, name);
        if (nanos <= 0) {
            throw new IllegalArgumentException(name + " must be positive, but is " + value);
        }
        return nanos;
    }
}
