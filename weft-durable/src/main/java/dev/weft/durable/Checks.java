package dev.weft.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;

/** Keeps what goes into columns to what both databases store faithfully. */
final class Checks {
    private static final int MAX_NAME = 255;
    private static final int MAX_ERROR = 16_000;
    private static final Duration FOREVER = Duration.ofDays(365_000_000);

    private Checks() {}

    static String name(String name, String parameter) {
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
    static long millis(Duration duration, String parameter) {
        if (requireNonNull(duration, parameter).isNegative()) {
            return 0;
        }
        return (duration.compareTo(FOREVER) < 0 ? duration : FOREVER)
                .plusNanos(999_999)
                .toMillis();
    }

    static String text(String text) {
        String cut = text.substring(0, Math.min(text.length(), MAX_ERROR));
        return new String(cut.getBytes(UTF_8), UTF_8).replace('\0', '?');
    }

    static String trace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return text(trace.toString().strip());
    }
}
