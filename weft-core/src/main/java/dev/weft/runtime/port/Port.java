package dev.weft.runtime.port;

import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** The {@code out} of a generator of any element type. It has nothing for users. */
public abstract class Port {
    /** The strand that the body is about to start on. */
    @Nullable
    Strand offered;

    /** How deep the body is in calls that have not returned, by the weights that woven code gives them. */
    int depth;

    protected Port() {}
}
