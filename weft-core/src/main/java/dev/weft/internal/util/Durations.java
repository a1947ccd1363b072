package dev.weft.internal.util;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Converts durations to nanoseconds, so that even the longest can be waited for. */
public final class Durations {
    private Durations() {}

    /** Saturates where {@link Duration#toNanos} would throw. */
    public static long toNanos(Duration duration, String parameter) {
        return TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(duration, parameter));
    }
}
