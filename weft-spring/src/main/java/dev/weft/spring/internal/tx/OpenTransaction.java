package dev.weft.spring.internal.tx;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A transaction, as the tasks that were started inside it see it. */
final class OpenTransaction implements TransactionSynchronization {
    private final @Nullable String name = TransactionSynchronizationManager.getCurrentTransactionName();

    /** What the transaction has bound resources to, such as data sources; nothing once it has ended. */
    private volatile List<Object> resources = List.of();

    /** A JTA transaction covers every resource, whether or not it has used it yet. */
    private final boolean global = BegunTransaction.isTiedToThisThread();

    private volatile boolean ended;

    private OpenTransaction() {}

    /** The transaction that is open on the current thread, or null if there is none. */
    static @Nullable OpenTransaction ofThisThread() {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.isSynchronizationActive()) {
            return null;
        }
        OpenTransaction open = registered();
        if (open.ended) {
            return null;
        }
        open.resources =
                List.copyOf(TransactionSynchronizationManager.getResourceMap().keySet());
        return open;
    }

    private static OpenTransaction registered() {
        OpenTransaction open = BoundState.newest(OpenTransaction.class);
        if (open == null) {
            open = new OpenTransaction();
            TransactionSynchronizationManager.registerSynchronization(open);
        }
        return open;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Whether it is open on a resource that passes the test, and the current thread is not inside it. */
    boolean excludesThisThreadFrom(Predicate<Object> resource) {
        boolean covers = global ? !ended : resources.stream().anyMatch(resource);
        return covers && BoundState.newest(OpenTransaction.class) != this;
    }

    /** It hears of the commit before the application's own callbacks, which may start tasks that write. */
    @Override
    public int getOrder() {
        return Ordered.HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
        afterCompletion(STATUS_COMMITTED);
    }

    @Override
    public void afterCompletion(int status) {
        ended = true;
        resources = List.of();
    }

    @Override
    public String toString() {
        return name == null ? "a transaction" : "the transaction of " + name;
    }
}
