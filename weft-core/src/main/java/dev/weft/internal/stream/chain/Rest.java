package dev.weft.internal.stream.chain;

import dev.weft.Suspends;
import org.jspecify.annotations.Nullable;

/**
 * What is left to do of a push or a run that could not be finished in plain code. Null stands for nothing left. Whoever
 * is given one must run it before pushing again or checking for cancellation, so a sink may use one object for them
 * all.
 */
public interface Rest {
    /** Does some of the work, and returns what is still left. Cancellation ends any wait in it. */
    @Suspends
    @Nullable
    Rest run() throws Throwable;

    /** Does all that is left. Returns the {@link Stop} that it came to, or null if more elements are wanted. */
    @Suspends
    static @Nullable Stop finish(@Nullable Rest first) throws Throwable {
        Rest rest = first;
        while (rest != null && !(rest instanceof Stop)) {
            // All three branches do the same, but a call to a known class passes the strand without the carrier.
            if (rest instanceof Call<?, ?> call) {
                rest = call.run();
            } else if (rest instanceof Guard guard) {
                rest = guard.run();
            } else {
                rest = rest.run();
            }
        }
        return (Stop) rest;
    }
}
