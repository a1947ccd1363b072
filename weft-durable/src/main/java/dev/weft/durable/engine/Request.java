package dev.weft.durable.engine;

import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/** Why a run has suspended. */
public sealed interface Request {
    /** It is about to evaluate the arguments of a {@link Step} or an {@link Await}. */
    record Checkpoint() implements Request {}

    record Step(RetryPolicy policy, StepBody body) implements Request {}

    record Transaction(TransactionBody body) implements Request {}

    record Sleep(long millis) implements Request {}

    record Await(String name, Class<?> type, @Nullable Long timeoutMillis) implements Request {}

    /** The user's code in a step. */
    interface StepBody {
        @Suspends
        @Nullable
        Object run(String key) throws Throwable;
    }

    /** The user's code in a transaction. */
    interface TransactionBody {
        @Nullable
        Object run(Connection connection) throws Throwable;
    }
}
