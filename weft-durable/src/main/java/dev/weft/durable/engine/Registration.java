package dev.weft.durable.engine;

import dev.weft.Suspends;
import org.jspecify.annotations.Nullable;

/**
 * A registered workflow.
 *
 * @param keepsResult false if the result is dropped. The body cannot drop it, because a loaded run has no frame for the body
 */
public record Registration(Body body, boolean keepsResult) {
    /** Calls the user's method. */
    public interface Body {
        /** The handle is the {@code Run} that the method is given. */
        @Suspends
        @Nullable
        Object run(Object handle, @Nullable Object input) throws Exception;
    }
}
