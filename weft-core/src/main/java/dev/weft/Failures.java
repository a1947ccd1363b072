package dev.weft;

import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The rules for exceptions that pass from one coroutine to another. */
final class Failures {
    private Failures() {}

    /** Throws an unchecked exception as it is, and a checked one in a {@link CompletionException}. */
    static RuntimeException propagate(Throwable failure) {
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        throw new CompletionException(failure);
    }

    /** Returns the first of two failures, with the second attached to it as suppressed. */
    static Throwable merge(@Nullable Throwable first, Throwable second) {
        if (first == null || first == second) {
            return second;
        }
        for (Throwable attached : first.getSuppressed()) {
            if (attached == second) {
                return first;
            }
        }
        first.addSuppressed(second);
        return first;
    }

    /** What is left to report once a {@link Cancelled} has been absorbed; any other failure is left whole. */
    static @Nullable Throwable absorb(@Nullable Throwable failure) {
        if (!(failure instanceof Cancelled)) {
            return failure;
        }
        Throwable left = null;
        for (Throwable suppressed : failure.getSuppressed()) {
            Throwable real = absorb(suppressed);
            if (real != null) {
                left = merge(left, real);
            }
        }
        return left;
    }
}
