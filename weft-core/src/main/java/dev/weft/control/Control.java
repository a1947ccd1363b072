package dev.weft.control;

import dev.weft.Suspends;
import dev.weft.internal.util.Bodies;
import org.jspecify.annotations.Nullable;

/**
 * Delimited continuations.
 *
 * <pre>{@code
 * int n = Control.<Integer>reset(prompt -> 1 + prompt.<Integer>shift(k -> k.resume(10) + k.resume(20)));  // 32
 * }</pre>
 */
public final class Control {
    /** The code inside a {@link #reset}. */
    @FunctionalInterface
    public interface Body<R extends @Nullable Object> {
        @Suspends
        R run(Prompt<R> prompt) throws Exception;
    }

    private Control() {}

    /**
     * Runs the body on this thread, and marks how far its continuations reach. Like a generator, it cannot wait.
     *
     * @return the body's result, or if it {@linkplain Prompt#shift shifts}, the handler's. What either throws is thrown
     *     from here: as it is if unchecked, and in a {@link java.util.concurrent.CompletionException} if checked.
     */
    public static <R extends @Nullable Object> R reset(Body<R> body) {
        return new Segment<R>(new Prompt<>()).run(Bodies.requireWoven(body));
    }
}
