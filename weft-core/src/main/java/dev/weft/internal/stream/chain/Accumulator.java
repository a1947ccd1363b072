package dev.weft.internal.stream.chain;

import dev.weft.SuspendingBiFunction;
import org.jspecify.annotations.Nullable;

/** The running value of one {@code scan} or {@code reduce}. */
public final class Accumulator<T extends @Nullable Object, R extends @Nullable Object> {
    final SuspendingBiFunction<? super R, ? super T, ? extends R, ?> function;
    R value;

    public Accumulator(R seed, SuspendingBiFunction<? super R, ? super T, ? extends R, ?> function) {
        this.function = function;
        this.value = seed;
    }

    R set(R newValue) {
        value = newValue;
        return newValue;
    }

    public R value() {
        return value;
    }
}
