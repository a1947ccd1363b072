package dev.weft.runtime.failure;

import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Carries a task's checked exception out of its scope. Generic types are erased, so the scope cannot tell whether its caller
 * declared that exception. The compiler can: where the caller catches or declares it, woven code takes it out again.
 */
public final class ScopeFailure extends CompletionException {
    private static final long serialVersionUID = 1;

    public ScopeFailure(@Nullable String message, Throwable cause) {
        super(message, cause);
    }

    /** Returns the cause of a scope's failure if it is of the expected type, and any other exception as it is. */
    public static Throwable unwrap(Throwable thrown, Class<?> expected) {
        Throwable cause = thrown instanceof ScopeFailure ? thrown.getCause() : null;
        if (cause == null || !expected.isInstance(cause)) {
            return thrown;
        }
        Thread thread = Thread.currentThread();
        for (Throwable refused : Suppression.attach(cause, List.of(thrown))) {
            thread.getUncaughtExceptionHandler().uncaughtException(thread, refused);
        }
        return cause;
    }
}
