package dev.weft.internal.stream.chain;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** An iterator whose elements come in bursts. It gives those that it has, and others get a turn before it has more. */
public interface Intermittent<T extends @Nullable Object> extends Iterator<T> {
    /** If it has no element left, tries to get more. It may come back with none. */
    void pull();

    /** Whether it will never have another. */
    boolean isOver();
}
