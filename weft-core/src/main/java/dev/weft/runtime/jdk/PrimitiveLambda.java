package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** A function that returns a primitive. {@link ObjectLambda} says how the arguments and the result are encoded. */
@Direct
public interface PrimitiveLambda {
    /** Runs the function on a strand, which may be unwinding when this returns. The compiler implements it. */
    long enter(@Nullable Object a, @Nullable Object b, long x, long y, Strand strand);

    /** Calls a function that returns a number. */
    @Suspends
    @Frameless
    default long apply(@Nullable Object a, long x, long y) {
        return enter(a, null, x, y, Strand.current());
    }

    /** Calls a predicate. */
    @Suspends
    @Frameless
    default boolean test(@Nullable Object a, long x) {
        return enter(a, null, x, 0, Strand.current()) != 0;
    }
}
