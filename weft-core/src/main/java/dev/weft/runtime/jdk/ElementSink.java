package dev.weft.runtime.jdk;

import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes elements of any shape from plain code, and encodes them as {@link ObjectLambda} does its arguments. */
public interface ElementSink extends Consumer<@Nullable Object>, IntConsumer, LongConsumer, DoubleConsumer {
    void take(@Nullable Object element, long bits);

    @Override
    default void accept(@Nullable Object element) {
        take(element, 0);
    }

    @Override
    default void accept(int element) {
        take(null, element);
    }

    @Override
    default void accept(long element) {
        take(null, element);
    }

    @Override
    default void accept(double element) {
        take(null, Double.doubleToRawLongBits(element));
    }
}
