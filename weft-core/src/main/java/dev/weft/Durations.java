package dev.weft;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Every duration is a valid one to wait for. */
final class Durations {
    private Durations() {}

    /** Saturates where {@link Duration#toNanos} would throw. */
    static long toNanos(Duration duration, String parameter) {
        return TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(duration, parameter));
    }
}
