package dev.weft.internal.stream.chain;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * The rest of a push whose function has suspended. That function has saved its frames, and the strand is unwinding. The
 * stages have no frames to save, so they return this instead, and {@link #run} takes their place as the function's
 * caller.
 */
@Direct
final class Suspension<T extends @Nullable Object, V extends @Nullable Object> implements Rest {
    private final FunctionStage<?, T, V, ?> stage;
    private final T element;

    Suspension(FunctionStage<?, T, V, ?> stage, T element) {
        this.stage = stage;
        this.element = element;
    }

    @Override
    @Suspends
    public @Nullable Stop run() throws Throwable {
        V result = outcome();
        return Rest.finish(stage.resume(element, result, Strand.current()));
    }

    /**
     * Stands for the call that suspended. Its caller finds the strand unwinding, and is resumed with that call's
     * outcome.
     */
    @Suspends
    @Frameless
    @SuppressWarnings("NullAway")
    private V outcome() {
        return null;
    }
}
