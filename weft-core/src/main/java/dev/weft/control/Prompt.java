package dev.weft.control;

import dev.weft.Suspends;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * Captures the rest of the work of one {@link Control#reset}. It can be used in that body, in the suspending methods that
 * it calls, and in its handlers; but not across a plain frame, and so not from inside another {@code reset}.
 *
 * <p>A continuation holds copies of frames, under the rules of {@link dev.weft.Generator#copy}: each run has its own
 * variables, and they all share the objects. Nothing here waits, so nothing is cancelled.
 *
 * @param <R> the result of the {@code reset}
 */
@Direct
@SuppressWarnings({"NullAway", "TypeParameterUnusedInFormals"}) // The null results are placeholders.
public final class Prompt<R extends @Nullable Object> {
    /** Decides the result of the {@code reset}. */
    @FunctionalInterface
    public interface Handler<T extends @Nullable Object, R extends @Nullable Object> {
        @Suspends
        R handle(Continuation<T, R> k) throws Exception;
    }

    /** The code inside a {@link #callCC}. */
    @FunctionalInterface
    public interface Receiver<T extends @Nullable Object, E extends Throwable> {
        @Suspends
        T run(Jump<T> k) throws E;
    }

    Prompt() {}

    /**
     * Takes the rest of the body off the stack, and runs the handler in its place. This returns once for each time that
     * {@code k} is resumed; so a {@code finally} around it runs that many times, which may be none.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object> T shift(Handler<T, R> handler) {
        Segment.running(Strand.current(), this).shift(Bodies.requireWoven(handler));
        return null;
    }

    /** Runs the body in place. This returns its result, and again whatever is passed to {@link Jump#jump}. */
    @Suspends
    public <T extends @Nullable Object, E extends Throwable> T callCC(Receiver<T, E> body) throws E {
        Bodies.requireWoven(body);
        Jump<T> k = capture();
        return body.run(k);
    }

    /** Returns a jump to the end of the calling method. */
    @Suspends
    @Frameless
    private <T extends @Nullable Object> Jump<T> capture() {
        Segment.running(Strand.current(), this).capture();
        return null;
    }
}
