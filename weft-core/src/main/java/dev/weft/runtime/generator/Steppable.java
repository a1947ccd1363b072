package dev.weft.runtime.generator;

import dev.weft.internal.generator.Stepper;
import org.jspecify.annotations.Nullable;

/** A generator or a coroutine, as woven code sees it. It has nothing for users. */
@SuppressWarnings("exports") // Only Weft's own classes extend it.
public abstract class Steppable {
    protected final Stepper stepper;

    // What Ownership knows of who can reach it.
    @Nullable
    Class<?> returnedBy;

    @Nullable
    String returnedFrom;

    protected Steppable(Stepper stepper) {
        this.stepper = stepper;
    }

    /** Whether the compiler has shown that only the method which is using it can reach it. */
    protected final boolean isUnshared() {
        return returnedBy == Ownership.HELD;
    }
}
