package dev.weft.console.pages;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Numbers, times and constants, as the pages print them. */
final class Words {
    private static final DateTimeFormatter UTC =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** A moment, as in {@code 2030-01-01 12:00:00} and in {@code 5 min ago}. */
    record Time(String utc, String relative) {}

    private Words() {}

    static Time time(Instant time) {
        Duration since = Duration.between(time, Instant.now());
        String relative = since.abs().toSeconds() == 0
                ? "just now"
                : since.isNegative() ? "in " + roughly(since.negated()) : roughly(since) + " ago";
        return new Time(UTC.format(time), relative);
    }

    static String duration(Duration duration) {
        if (duration.toSeconds() == 0) {
            return duration.toMillis() + " ms";
        }
        return duration.toMinutes() == 0
                ? String.format(Locale.ROOT, "%.1f s", duration.toMillis() / 1000.0)
                : roughly(duration);
    }

    private static String roughly(Duration duration) {
        if (duration.toSeconds() < 120) {
            return duration.toSeconds() + " s";
        } else if (duration.toMinutes() < 120) {
            return duration.plusSeconds(30).toMinutes() + " min";
        }
        return duration.toHours() < 48
                ? duration.plusMinutes(30).toHours() + " h"
                : duration.plusHours(12).toDays() + " days";
    }

    static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** A constant's name for links and style sheets, such as {@code step_failed}. */
    static String key(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** A constant's name for people, such as {@code Step failed}. */
    static String label(Enum<?> constant) {
        return constant.name().charAt(0) + key(constant).substring(1).replace('_', ' ');
    }
}
