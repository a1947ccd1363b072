package dev.weft.durable.engine;

import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Why a run has suspended. */
public sealed interface Request {
    /** It is about to evaluate the arguments of a call that it may have to make again. */
    record Checkpoint() implements Request {}

    record Step(RetryPolicy policy, @Nullable Duration timeout, StepBody body) implements Request {}

    /** One step for each input. */
    record StepAll(
            RetryPolicy policy,
            @Nullable Duration timeout,
            int parallelism,
            List<?> inputs,
            Function<@Nullable Object, StepBody> bodies)
            implements Request {}

    record Transaction(TransactionBody body) implements Request {}

    record Sleep(long millis) implements Request {}

    /** {@code answer} makes the call's result from the children's ids. */
    record Spawn(String workflow, List<?> inputs, Function<List<String>, Object> answer) implements Request {}

    /** A wait for the first of several things. */
    record Await(List<Option> options) implements Request {
        public Await {
            if (options.isEmpty()
                    || options.stream().filter(Timeout.class::isInstance).count() > 1) {
                throw new IllegalArgumentException("A select needs at least one choice, and may have only one timeout");
            }
        }

        /** Null if there is none. */
        @Nullable
        Timeout timeout() {
            for (Option option : options) {
                if (option instanceof Timeout timeout) {
                    return timeout;
                }
            }
            return null;
        }
    }

    record JoinAll(List<String> children) implements Request {}

    /** One thing that can end an {@link Await}. */
    sealed interface Option {
        /** Makes the call's result from the signal's payload or the child's result. It is the user's code. */
        UnaryOperator<@Nullable Object> answer();
    }

    record SignalArrives(String name, Class<?> type, UnaryOperator<@Nullable Object> answer) implements Option {}

    record ChildEnds(String id, UnaryOperator<@Nullable Object> answer) implements Option {}

    record Timeout(long millis, UnaryOperator<@Nullable Object> answer) implements Option {}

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
