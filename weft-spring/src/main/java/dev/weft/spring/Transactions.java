package dev.weft.spring;

import static java.util.Objects.requireNonNull;

import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.spring.internal.tx.ReactiveTransactions;
import dev.weft.spring.internal.tx.ThreadTransactions;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionOperations;

/**
 * Runs a suspending body in a transaction, as {@code @Transactional} does for a whole method.
 *
 * <pre>{@code
 * @Suspends
 * String inTransaction(org.springframework.transaction.reactive.TransactionalOperator operator) {
 *     return Transactions.execute(operator, transaction -> {
 *         Weft.sleep(Duration.ofMillis(10));
 *         return "committed";
 *     });
 * }
 * }</pre>
 */
public final class Transactions {
    private Transactions() {}

    /**
     * Runs the body in a reactive transaction, such as R2DBC's, and holds no thread while it waits. What the body and its
     * child tasks pass to {@link Reactive#await} or {@link Reactive#source} is part of the transaction. Any exception rolls
     * it back, and so does cancellation. Once the body has begun, this ends only after the commit or the rollback has.
     */
    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T execute(
            TransactionalOperator operator, SuspendingFunction<ReactiveTransaction, T, E> body) throws E {
        return ReactiveTransactions.execute(
                requireNonNull(operator, "operator"), failure -> true, requireNonNull(body, "body"));
    }

    /**
     * Runs the body in a transaction that Spring binds to a thread, such as JDBC's or JPA's. The task keeps its thread
     * meanwhile, and {@code Weft.blocking} runs in place. Any exception rolls the transaction back, and so does cancellation.
     */
    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T execute(
            TransactionOperations template, SuspendingFunction<TransactionStatus, T, E> body) throws E {
        return ThreadTransactions.execute(requireNonNull(template, "template"), requireNonNull(body, "body"));
    }
}
