package dev.weft.durable;

import dev.weft.RetryPolicy;
import org.jspecify.annotations.Nullable;

/** Why a run has suspended. */
sealed interface Request {
    /** It is about to evaluate the arguments of a {@link Step} or an {@link Await}. */
    record Checkpoint() implements Request {}

    record Step(RetryPolicy policy, Run.Step<?, ?> body) implements Request {}

    record Transaction(Run.Transaction<?, ?> body) implements Request {}

    record Sleep(long millis) implements Request {}

    record Await(String name, Class<?> type, @Nullable Long timeoutMillis) implements Request {}
}
