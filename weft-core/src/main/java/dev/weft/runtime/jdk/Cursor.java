package dev.weft.runtime.jdk;

import java.util.Spliterator;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Pulls elements from a spliterator one at a time, so that no frame of the JDK's is on the stack while they are used. */
final class Cursor implements ElementSink {
    private final Spliterator<?> source;
    private final Shape shape;

    @Nullable
    Object element;

    long bits;

    Cursor(Spliterator<?> source, Shape shape) {
        this.source = source;
        this.shape = shape;
    }

    /** Moves to the next element, if there is one. */
    boolean advance() {
        if (shape == Shape.OBJECT) {
            return source.tryAdvance(this);
        }
        if (shape == Shape.INT) {
            return ((Spliterator.OfInt) source).tryAdvance((IntConsumer) this);
        }
        return shape == Shape.LONG
                ? ((Spliterator.OfLong) source).tryAdvance((LongConsumer) this)
                : ((Spliterator.OfDouble) source).tryAdvance((DoubleConsumer) this);
    }

    @Override
    public void take(@Nullable Object next, long nextBits) {
        element = next;
        bits = nextBits;
    }
}
