package dev.weft.spring.internal.tx;

import dev.weft.Cancelled;
import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.spring.internal.reactor.TaskContexts;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/**
 * Runs a body of the calling task inside a reactive transaction. The operator wraps a publisher that only hands out its context
 * and then waits for a verdict, so the body stays in its task, and the transaction cannot end before the body has.
 */
public final class ReactiveTransactions {
    private record Begun(ReactiveTransaction transaction, ContextView context) {}

    /** The error that has the operator roll back. The body's own failure might be one that Reactor will not carry. */
    private static final class Rollback extends RuntimeException {
        private static final long serialVersionUID = 1;

        Rollback() {
            super("The transaction's body failed", null, false, false);
        }
    }

    private final CompletableFuture<Begun> begun = new CompletableFuture<>();
    private final CompletableFuture<Boolean> verdict = new CompletableFuture<>();
    private final CompletableFuture<?> ended;

    @SuppressWarnings("FutureReturnValueIgnored")
    private ReactiveTransactions(TransactionalOperator operator) {
        ended = operator.execute(transaction -> Mono.deferContextual(context -> {
                    begun.complete(new Begun(transaction, context));
                    return Mono.fromFuture(verdict);
                }))
                .then()
                .onErrorComplete(Rollback.class)
                .contextWrite(TaskContexts.current())
                .toFuture();
        ended.whenComplete((nothing, failure) -> {
            if (failure != null) {
                begun.completeExceptionally(failure);
            }
        });
    }

    /** Takes a test of whether an exception of the body rolls back. A cancellation always does. */
    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T execute(
            TransactionalOperator operator,
            Predicate<Throwable> rollsBack,
            SuspendingFunction<ReactiveTransaction, T, E> body)
            throws E {
        Weft.checkpoint();
        return new ReactiveTransactions(operator).run(rollsBack, body);
    }

    @Suspends
    private <T extends @Nullable Object, E extends Throwable> T run(
            Predicate<Throwable> rollsBack, SuspendingFunction<ReactiveTransaction, T, E> body) throws E {
        Begun open = begin();
        T result;
        try {
            result = TaskContexts.<T, E>with(open.context, () -> body.apply(open.transaction));
        } catch (Throwable failure) {
            boolean commits = !(failure instanceof Cancelled) && !rollsBack.test(failure);
            try {
                end(commits);
            } catch (RuntimeException notEnded) {
                if (commits) {
                    // The caller would take the body's exception to mean that its work was committed.
                    notEnded.addSuppressed(failure);
                    throw notEnded;
                }
                failure.addSuppressed(notEnded);
            }
            throw failure;
        }
        end(true);
        return result;
    }

    /** A task that is cancelled does not wait for a connection. The transaction is rolled back as soon as it has begun. */
    @Suspends
    private Begun begin() {
        try {
            return Weft.await(begun);
        } catch (Throwable notBegun) {
            verdict.completeExceptionally(new Rollback());
            throw notBegun;
        }
    }

    @Suspends
    private void end(boolean commits) {
        if (commits) {
            verdict.complete(true);
        } else {
            verdict.completeExceptionally(new Rollback());
        }
        Weft.shield(() -> {
            Weft.await(ended);
        });
    }
}
