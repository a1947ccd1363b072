package dev.weft.internal.stream.chain;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The list that one run of {@code batch} is filling. */
public final class Batcher<T extends @Nullable Object> {
    /** A list starts no larger than this, since the size may be a bound that is never reached. */
    private static final int MAX_PRESIZE = 256;

    private final int size;
    private @Nullable List<T> batch;

    public Batcher(int size) {
        this.size = size;
    }

    /** Adds an element. Returns the list if that is now full, and then begins another. */
    public @Nullable List<T> add(T element) {
        List<T> filling = batch;
        if (filling == null) {
            batch = filling = new ArrayList<>(Math.min(size, MAX_PRESIZE));
        }
        filling.add(element);
        return filling.size() == size ? take() : null;
    }

    /** Returns the list as it is, or null if it is empty, and begins another. */
    public @Nullable List<T> take() {
        List<T> taken = batch;
        batch = null;
        return taken;
    }
}
