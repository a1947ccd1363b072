package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Uncaught;
import dev.weft.runtime.Strand;
import dev.weft.runtime.failure.ScopeFailure;
import dev.weft.runtime.failure.Suppression;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The rules for exceptions that pass from one coroutine to another. */
public final class Failures {
    private static final int MAX_CAUSES = 16;

    private Failures() {}

    /** Leaves an unchecked exception as it is, and puts a checked one in a {@link CompletionException}. */
    public static Throwable wrap(Throwable failure) {
        return isChecked(failure) ? new CompletionException(failure) : failure;
    }

    private static boolean isChecked(Throwable failure) {
        return !(failure instanceof RuntimeException || failure instanceof Error);
    }

    /** Prepares a failure for a call that ran a body in place. Woven code unwraps a checked one where it is expected. */
    public static Throwable wrapForScope(Throwable failure) {
        return isChecked(failure) ? new ScopeFailure(failure.toString(), failure) : failure;
    }

    /** Throws a failure that arose elsewhere. A checked one stays wrapped, even if it came out of a scope there. */
    public static RuntimeException propagate(Throwable failure) {
        Throwable thrown = failure instanceof ScopeFailure ? merge(wrap(cause(failure)), failure) : wrap(failure);
        throw Strand.<RuntimeException>rethrow(thrown);
    }

    /** The exception that a {@link CompletionException} carries, or any other as it is. */
    public static Throwable cause(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
        return cause != null ? cause : failure;
    }

    /** Throws the cause if it is of the type that the caller declared, and otherwise returns the wrapper. */
    public static <X extends Exception> CompletionException unwrap(CompletionException wrapper, Class<X> checked)
            throws X {
        Throwable cause = wrapper.getCause();
        if (cause != null && checked.isInstance(cause)) {
            throw checked.cast(merge(cause, wrapper));
        }
        return wrapper;
    }

    /** Returns the first of two failures, with the second attached to it as suppressed. */
    public static Throwable merge(@Nullable Throwable first, Throwable second) {
        return first == null ? second : combine(first, List.of(second));
    }

    /** Returns the first failure, with each of the others attached once, however often it was rethrown. */
    public static Throwable combine(Throwable first, List<Throwable> others) {
        Suppression.attach(first, others).forEach(Uncaught::report);
        return first;
    }

    /**
     * Returns the {@link Cancelled} that reflection has wrapped, or else the exception itself. {@code Method.invoke} wraps
     * even errors, and its callers wrap the result again, but the job is unwinding all the same.
     */
    public static Throwable unveil(Throwable thrown) {
        Throwable each = thrown;
        for (int i = 0; each != null && i < MAX_CAUSES; i++, each = each.getCause()) {
            if (each instanceof InvocationTargetException && each.getCause() instanceof Cancelled cancelled) {
                for (Throwable wrapper = thrown;
                        wrapper != null && wrapper != cancelled;
                        wrapper = wrapper.getCause()) {
                    for (Throwable suppressed : wrapper.getSuppressed()) {
                        merge(cancelled, suppressed);
                    }
                }
                return cancelled;
            }
        }
        return thrown;
    }

    /** What is left to report once a {@link Cancelled} has been absorbed; any other failure is left whole. */
    public static @Nullable Throwable absorb(@Nullable Throwable failure) {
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
