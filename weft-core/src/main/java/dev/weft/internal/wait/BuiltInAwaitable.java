package dev.weft.internal.wait;

import dev.weft.Awaitable;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import org.jspecify.annotations.Nullable;

/**
 * An awaitable that is part of Weft, such as a lock's. Its methods are known to be brief, so a timer may withdraw it on the
 * timers' own thread; and whoever ends it does not expect to run a promise's coroutine in place.
 */
public interface BuiltInAwaitable<T extends @Nullable Object> extends Awaitable<T> {
    /** Who could end the wait, as seen from a simulation. */
    default Reach reach(Environment environment) {
        return Reach.SHARED;
    }
}
