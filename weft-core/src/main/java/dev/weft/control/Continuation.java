package dev.weft.control;

import dev.weft.runtime.Frame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The work from a {@link Prompt#shift} to the end of its {@code reset}, as a function. It never changes, so it can be
 * resumed any number of times, on any thread, and after the {@code reset} has returned.
 *
 * @param <T> what the {@code shift} returns
 * @param <R> the result of the {@code reset}
 */
public final class Continuation<T extends @Nullable Object, R extends @Nullable Object> {
    private final Prompt<R> prompt;
    private final @Nullable Frame frames;

    Continuation(Prompt<R> prompt, @Nullable Frame frames) {
        this.prompt = prompt;
        this.frames = frames;
    }

    /**
     * Runs a copy of that work on this thread, with {@code value} as the result of the {@code shift}. It returns and
     * throws as {@link Control#reset} does.
     *
     * @throws IllegalStateException if the {@code shift} is inside a for-each over an {@code Iterable} that is not a
     *     collection
     */
    public R resume(T value) {
        return new Segment<>(prompt).resume(frames, value, null);
    }

    /**
     * Runs a copy of the captured work on this thread, with the {@code shift} throwing this exception. It returns and
     * throws as {@link Control#reset} does.
     */
    public R resumeWithException(Throwable exception) {
        return new Segment<>(prompt).resume(frames, null, Objects.requireNonNull(exception, "exception"));
    }
}
