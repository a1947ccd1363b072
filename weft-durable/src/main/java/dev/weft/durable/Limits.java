package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/**
 * What all workers together may do with one workflow, such as {@code Limits.NONE.withConcurrency(4)}. {@code
 * Integer.MAX_VALUE} is no limit.
 *
 * @param concurrency how many of its runs may execute at once; waiting ones do not count. Zero pauses the workflow, once
 *     the runs that are executing have come to a wait
 * @param starts how many of its runs may begin in any stretch of time as long as {@code period}. Runs that resume do not count
 */
public record Limits(int concurrency, int starts, Duration period) {
    public static final Limits NONE = new Limits(Integer.MAX_VALUE, Integer.MAX_VALUE, Duration.ofSeconds(1));

    public Limits {
        if (concurrency < 0 || starts < 0) {
            throw new IllegalArgumentException("a limit must not be negative, but is " + Math.min(concurrency, starts));
        }
        if (requireNonNull(period, "period").compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException("period must be at least 1 ms, but is " + period);
        }
    }

    public Limits withConcurrency(int runs) {
        return new Limits(runs, starts, period);
    }

    public Limits withRate(int runs, Duration per) {
        return new Limits(concurrency, runs, per);
    }
}
