package dev.weft.runtime.jdk;

import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the element that a spliterator of any shape last gave it. A loop pulls them one at a time, with {@code
 * source.tryAdvance(cursor)}, so that no frame of the JDK's is on the stack while they are used.
 */
public final class Cursor implements ElementSink {
    public final Spliterator<?> source;
    public @Nullable Object element;
    public long bits;

    Cursor(Spliterator<?> source) {
        this.source = source;
    }

    @Override
    public void take(@Nullable Object next, long nextBits) {
        element = next;
        bits = nextBits;
    }
}
