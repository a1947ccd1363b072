package dev.weft;

import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Failures;
import dev.weft.internal.util.Durations;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * When to try again, and after how long. It is immutable. Unless it is told otherwise, it retries every {@link
 * Exception} and no {@link Error}; waits 100 ms at first, and twice as long each time, up to 30 s; and cuts each wait
 * by a random part of up to a fifth, so that callers who failed together do not return together.
 *
 * <pre>{@code
 * RetryPolicy policy = RetryPolicy.attempts(5).when(failure -> failure instanceof IOException);
 * String text = Weft.retry(policy, () -> Weft.blocking(() -> Files.readString(Path.of("notes.txt"))));
 * }</pre>
 */
public final class RetryPolicy {
    private static final int JITTER_STEPS = 1 << 20;

    private final int attempts;
    private final long firstNanos;
    private final long maxNanos;
    private final double jitter;
    private final Predicate<? super Exception> retryable;

    private RetryPolicy(
            int attempts, long firstNanos, long maxNanos, double jitter, Predicate<? super Exception> retryable) {
        this.attempts = attempts;
        this.firstNanos = firstNanos;
        this.maxNanos = maxNanos;
        this.jitter = jitter;
        this.retryable = retryable;
    }

    /** A policy that runs the body at most this many times, the first included. */
    public static RetryPolicy attempts(int attempts) {
        if (attempts < 1) {
            throw new IllegalArgumentException("attempts must be at least 1, but is " + attempts);
        }
        return new RetryPolicy(
                attempts,
                Duration.ofMillis(100).toNanos(),
                Duration.ofSeconds(30).toNanos(),
                0.2,
                failure -> true);
    }

    /** Waits {@code first}, then twice as long each time, up to {@code max}. */
    public RetryPolicy backoff(Duration first, Duration max) {
        long from = Math.max(0, Durations.toNanos(first, "first"));
        long to = Math.max(0, Durations.toNanos(max, "max"));
        if (to < from) {
            throw new IllegalArgumentException("max must be at least first (" + first + "), but is " + max);
        }
        return new RetryPolicy(attempts, from, to, jitter, retryable);
    }

    /** Cuts each wait by a random part of up to {@code fraction}, which is from 0 to 1. */
    public RetryPolicy jitter(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("fraction must be from 0 to 1, but is " + fraction);
        }
        return new RetryPolicy(attempts, firstNanos, maxNanos, fraction, retryable);
    }

    /**
     * Retries only the exceptions that pass a test. For a {@link java.util.concurrent.CompletionException}, in which the
     * failure of a task or a future may arrive, the test is given the cause.
     */
    public RetryPolicy when(Predicate<? super Exception> test) {
        return new RetryPolicy(attempts, firstNanos, maxNanos, jitter, Objects.requireNonNull(test, "test"));
    }

    /** How long to wait after the {@code attempt}th try, counted from 1, has failed; empty to give up. */
    public Optional<Duration> delayAfter(int attempt, Exception failure) {
        Exception real = Failures.cause(failure) instanceof Exception cause ? cause : failure;
        if (attempt >= attempts || !retryable.test(real)) {
            return Optional.empty();
        }
        double full = Math.min((double) maxNanos, Math.scalb((double) firstNanos, attempt - 1));
        double cut = jitter * Environment.current().random(JITTER_STEPS) / JITTER_STEPS;
        return Optional.of(Duration.ofNanos((long) (full * (1 - cut))));
    }
}
