package dev.weft.internal.stream.chain;

import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * A stage that calls a user's function, whose result is a {@code V}. For a {@code PlainLambda}, that is an ordinary
 * call. Otherwise a {@link Root} method passes the strand on, and the stage then looks whether the function suspended.
 * Each push tests the function's class, since the JIT folds that into the test which it needs to inline the call.
 */
abstract class FunctionStage<A, T extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
        extends Stage<A, T, R> {
    FunctionStage(Site site, A argument, Sink<R> next) {
        super(site, argument, next);
    }

    /**
     * Goes on with a push once its function has a result. A push that does not suspend has the same line of its own,
     * since the JIT inlines a chain only to a limited depth of calls.
     */
    abstract @Nullable Rest resume(T element, V result, Strand strand) throws Throwable;

    @Override
    public boolean maySuspend() {
        return !site.isPlain || next.maySuspend();
    }
}
