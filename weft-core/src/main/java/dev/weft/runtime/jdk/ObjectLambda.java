package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * A function that returns an object or nothing, in place of any of the JDK's interfaces for one.
 *
 * <p>All functions take the same four arguments, so that one piece of code serves objects and primitives without boxing.
 * A function's object parameters are {@code a} and then {@code b}. Its primitive ones are {@code x} and then {@code y}:
 * an {@code int} widened, and a {@code double} as its raw bits. It ignores the rest.
 */
@Direct
public interface ObjectLambda {
    /** Runs the function on a strand, which may be unwinding when this returns. The compiler implements it. */
    @Nullable
    Object enter(@Nullable Object a, @Nullable Object b, long x, long y, Strand strand);

    /** Calls a function that has a result. */
    @Suspends
    @Frameless
    default @Nullable Object apply(@Nullable Object a, @Nullable Object b, long x, long y) {
        return enter(a, b, x, y, Strand.current());
    }

    /** Calls a function that has none. */
    @Suspends
    @Frameless
    default void accept(@Nullable Object a, @Nullable Object b, long x) {
        enter(a, b, x, 0, Strand.current());
    }
}
