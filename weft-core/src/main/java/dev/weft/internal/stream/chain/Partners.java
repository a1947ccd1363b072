package dev.weft.internal.stream.chain;

import dev.weft.SuspendingBiFunction;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The second source of one {@code zip}, as an iterator, with the function and the stop that ends the first source. */
public final class Partners<R extends @Nullable Object> extends Stop {
    final SuspendingBiFunction<@Nullable Object, @Nullable Object, ? extends R, ?> function;
    final Iterator<?> others;

    /** Whether the partner is the function's first argument. */
    final boolean comeFirst;

    private final boolean complete;

    /**
     * Makes the state of one run.
     *
     * @param complete whether the iterator has all its elements now. If not, whoever pushes must see that it has one
     */
    @SuppressWarnings("unchecked")
    public Partners(
            SuspendingBiFunction<?, ?, ? extends R, ?> function,
            Iterator<?> others,
            boolean comeFirst,
            boolean complete) {
        this.function = (SuspendingBiFunction<@Nullable Object, @Nullable Object, ? extends R, ?>) function;
        this.others = others;
        this.comeFirst = comeFirst;
        this.complete = complete;
    }

    /** Whether no partner is left, or ever will be. */
    public boolean isOver() {
        return complete && !others.hasNext();
    }
}
