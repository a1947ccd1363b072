package dev.weft.runtime.jdk;

import java.util.stream.BaseStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The type of a stream's elements. Each travels as an object and as bits, and its shape says which of them counts. */
enum Shape {
    OBJECT,
    INT,
    LONG,
    DOUBLE;

    static Shape of(BaseStream<?, ?> stream) {
        if (stream instanceof Stream) {
            return OBJECT;
        }
        if (stream instanceof IntStream) {
            return INT;
        }
        return stream instanceof LongStream ? LONG : DOUBLE;
    }

    @Nullable
    Object box(@Nullable Object element, long bits) {
        return switch (this) {
            case OBJECT -> element;
            case INT -> Integer.valueOf((int) bits);
            case LONG -> Long.valueOf(bits);
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(bits));
        };
    }
}
