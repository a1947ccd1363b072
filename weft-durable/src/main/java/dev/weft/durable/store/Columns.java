package dev.weft.durable.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;

/** Checks and trims values for the tables, so that both databases store them faithfully. */
public final class Columns {
    private static final int MAX_NAME = 255;
    private static final int MAX_ERROR = 16_000;
    private static final Duration FOREVER = Duration.ofDays(365_000_000);

    private Columns() {}

    public static String name(String name, String parameter) {
        if (requireNonNull(name, parameter).isEmpty() || name.length() > MAX_NAME) {
            throw new IllegalArgumentException(
                    parameter + " must have 1 to " + MAX_NAME + " characters, but has " + name.length());
        }
        if (!text(name).equals(name)) {
            throw new IllegalArgumentException(parameter + " must not hold a NUL or half a surrogate pair");
        }
        return name;
    }

    /** Rounded up, so that no wait ends early. */
    public static long millis(Duration duration, String parameter) {
        if (requireNonNull(duration, parameter).isNegative()) {
            return 0;
        }
        return (duration.compareTo(FOREVER) < 0 ? duration : FOREVER)
                .plusNanos(999_999)
                .toMillis();
    }

    /** An age, which may not be negative. */
    public static long age(Duration age, String parameter) {
        if (requireNonNull(age, parameter).isNegative()) {
            throw new IllegalArgumentException(parameter + " must not be negative, but is " + age);
        }
        return millis(age, parameter);
    }

    /** Milliseconds since 1970, rounded up, and no more than a million years either way. */
    public static long millis(Instant time, String parameter) {
        requireNonNull(time, parameter);
        Duration since = Duration.ofSeconds(time.getEpochSecond(), time.getNano());
        return since.isNegative() ? -millis(since.negated(), parameter) : millis(since, parameter);
    }

    public static String text(String text) {
        String cut = text.substring(0, Math.min(text.length(), MAX_ERROR));
        return new String(cut.getBytes(UTF_8), UTF_8).replace('\0', '?');
    }
}
