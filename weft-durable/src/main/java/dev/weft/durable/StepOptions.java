package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.RetryPolicy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a step is taken, such as {@code StepOptions.DEFAULT.withTimeout(Duration.ofMinutes(5))}. Make options in the call's
 * arguments or in a static field, since a variable that holds them cannot be stored.
 *
 * @param retry whether and when a failed attempt is followed by another
 * @param timeout how long each attempt may take, or null for no limit. The body then has a thread to itself. When the
 *     time is up, that is interrupted, and the attempt fails with a {@link dev.weft.TimedOutException} at once, whether
 *     or not the body stops
 * @param parallelism how many of the steps of a {@link Run#stepAll} are in flight at once
 */
public record StepOptions(RetryPolicy retry, @Nullable Duration timeout, int parallelism) {
    /** One attempt, no timeout, and 16 steps at once. */
    public static final StepOptions DEFAULT = new StepOptions(RetryPolicy.attempts(1), null, 16);

    public StepOptions {
        requireNonNull(retry, "retry");
        if (timeout != null && (timeout.isNegative() || timeout.isZero())) {
            throw new IllegalArgumentException("timeout must be positive, but is " + timeout);
        }
        if (parallelism < 1) {
            throw new IllegalArgumentException("parallelism must be at least 1, but is " + parallelism);
        }
    }

    public StepOptions withRetry(RetryPolicy policy) {
        return new StepOptions(policy, timeout, parallelism);
    }

    public StepOptions withTimeout(Duration limit) {
        return new StepOptions(retry, requireNonNull(limit, "limit"), parallelism);
    }

    public StepOptions withParallelism(int steps) {
        return new StepOptions(retry, timeout, steps);
    }
}
