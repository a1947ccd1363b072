package dev.weft.internal.stream.chain;

import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import org.jspecify.annotations.Nullable;

/** The stage for a function that may suspend. It keeps the element, and returns itself as the work left to do. */
@Direct
final class Call<T extends @Nullable Object, R extends @Nullable Object> extends Sink<T> implements Rest {
    /** What the stage does once the function has returned. */
    interface Then<T extends @Nullable Object, R extends @Nullable Object> {
        @Nullable
        Rest accept(T element, R result) throws Throwable;
    }

    private final Object function;
    private final boolean hasResult;
    private final Then<T, R> then;
    private final boolean mayStop;
    private @Nullable T element;

    /**
     * The function is a {@link SuspendingFunction} if {@code hasResult}, and otherwise a {@link SuspendingConsumer}.
     */
    Call(Object function, boolean hasResult, boolean mayStop, Then<T, R> then) {
        this.function = function;
        this.hasResult = hasResult;
        this.mayStop = mayStop;
        this.then = then;
    }

    @Override
    public Rest push(T pushed) {
        element = pushed;
        return this;
    }

    @Override
    @Suspends
    @SuppressWarnings({"unchecked", "NullAway"})
    public @Nullable Rest run() throws Throwable {
        T argument = element;
        element = null;
        if (hasResult) {
            return then.accept(argument, ((SuspendingFunction<T, R, ?>) function).apply(argument));
        }
        ((SuspendingConsumer<T, ?>) function).accept(argument);
        return then.accept(argument, null);
    }

    @Override
    public boolean mayStop() {
        return mayStop;
    }
}
