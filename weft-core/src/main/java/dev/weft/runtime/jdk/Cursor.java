package dev.weft.runtime.jdk;

import java.util.Iterator;
import java.util.Spliterator;
import java.util.Spliterators;
import org.jspecify.annotations.Nullable;

/**
 * Where a loop pulls elements from, one at a time, so that no frame of the JDK's is on the stack while they are used. It
 * has an iterator or a spliterator. For one of those, of any shape, the loop calls {@code source.tryAdvance(cursor)}, and
 * then finds the element here.
 */
public final class Cursor implements ElementSink {
    public final @Nullable Iterator<?> iterator;
    public final Spliterator<?> source;
    public @Nullable Object element;
    public long bits;

    Cursor(Spliterator<?> source) {
        this.iterator = null;
        this.source = source;
    }

    Cursor(Iterator<?> iterator) {
        this.iterator = iterator;
        this.source = Spliterators.emptySpliterator();
    }

    @Override
    public void take(@Nullable Object next, long nextBits) {
        element = next;
        bits = nextBits;
    }
}
