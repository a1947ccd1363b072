package dev.weft.internal.util;

import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.runtime.Builds;
import org.jspecify.annotations.Nullable;

/** Checks and adapts the bodies that users hand over. */
public final class Bodies {
    private Bodies() {}

    /** Adapts a body with no result to one that returns null. */
    public static <E extends Throwable> SuspendingSupplier<@Nullable Void, E> returningNull(
            SuspendingRunnable<E> body) {
        requireWoven(body);
        return () -> {
            body.run();
            return null;
        };
    }

    /** Returns the body, unless it is null or a lambda that cannot suspend. */
    public static <B> B requireWoven(B body) {
        return Builds.requireWoven(body);
    }
}
