package dev.weft.control;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * The work from a {@link Prompt#callCC} to the end of its {@code reset}, as a place to go.
 *
 * @param <T> what the {@code callCC} returns
 */
@Direct
public final class Jump<T extends @Nullable Object> {
    private final Prompt<?> prompt;
    private final @Nullable Frame frames;

    Jump(Prompt<?> prompt, @Nullable Frame frames) {
        this.prompt = prompt;
        this.frames = frames;
    }

    /**
     * Abandons the current work, without running its {@code finally} blocks, and has the {@code callCC} return {@code
     * value}, with the variables that it had then. It works any number of times. It never returns, so its result can stand
     * for any type.
     *
     * @throws IllegalStateException under another {@code reset}; or if the {@code callCC} is inside a for-each over an
     *     {@code Iterable} that is not a collection
     */
    @Suspends
    @Frameless
    @SuppressWarnings({"NullAway", "TypeParameterUnusedInFormals"})
    public <X extends @Nullable Object> X jump(T value) {
        Segment.running(Strand.current(), prompt).jump(frames, value);
        return null;
    }
}
