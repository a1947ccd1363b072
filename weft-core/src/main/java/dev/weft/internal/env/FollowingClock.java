package dev.weft.internal.env;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells the time of one environment, or of whichever the reader is in. */
public final class FollowingClock extends Clock {
    public static final Clock UTC = new FollowingClock(null, ZoneOffset.UTC);

    private final @Nullable Environment environment;
    private final ZoneId zone;

    public FollowingClock(@Nullable Environment environment, ZoneId zone) {
        this.environment = environment;
        this.zone = Objects.requireNonNull(zone, "zone");
    }

    @Override
    public Instant instant() {
        return (environment != null ? environment : Environment.current()).now();
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new FollowingClock(environment, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FollowingClock clock && clock.environment == environment && clock.zone.equals(zone);
    }

    @Override
    public int hashCode() {
        return Objects.hash(environment, zone);
    }

    @Override
    public String toString() {
        return "WeftClock[" + zone + "]";
    }
}
