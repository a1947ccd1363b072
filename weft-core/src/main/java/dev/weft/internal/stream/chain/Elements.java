package dev.weft.internal.stream.chain;

import dev.weft.runtime.Strand;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * A producer of the elements that an iterable has at the time of each run.
 */
public record Elements<T extends @Nullable Object>(Iterable<? extends T> iterable) implements Producer<T> {
    /** Returns the producer's collection, if it has one. An operator gains nothing by reading that in another task. */
    public static <T extends @Nullable Object> @Nullable Collection<? extends T> collectionOf(Producer<T> producer) {
        return producer instanceof Elements<T> elements && elements.iterable instanceof Collection<? extends T> all
                ? all
                : null;
    }

    @Override
    public @Nullable Rest start(Sink<T> sink, Strand strand) throws Throwable {
        return sink.site.pump().<T>start(iterable, sink, strand);
    }
}
