package dev.weft;

import dev.weft.runtime.Builds;
import org.jspecify.annotations.Nullable;

/** Checks and adapts the bodies that users hand over. */
final class Bodies {
    private Bodies() {}

    /** Lets a body with no result go where one with a result is expected. */
    static <E extends Throwable> SuspendingSupplier<@Nullable Void, E> returningNull(SuspendingRunnable<E> body) {
        requireWoven(body);
        return () -> {
            body.run();
            return null;
        };
    }

    /** Returns the body, unless it is null or a lambda that cannot suspend. */
    static <B> B requireWoven(B body) {
        return Builds.requireWoven(body);
    }
}
