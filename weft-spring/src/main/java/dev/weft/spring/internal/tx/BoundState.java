package dev.weft.spring.internal.tx;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionSynchronizationUtils;

/**
 * Everything that Spring binds to a thread for a transaction, while it is on no thread. Connections and entity managers may
 * change threads, as long as only one uses them at a time.
 *
 * @param synchronizations null if synchronization is not active
 */
record BoundState(
        Map<Object, Object> resources,
        @Nullable List<TransactionSynchronization> synchronizations,
        @Nullable String name,
        boolean readOnly,
        @Nullable Integer isolation,
        boolean actual) {
    static boolean isOnThisThread() {
        return TransactionSynchronizationManager.isSynchronizationActive()
                || !TransactionSynchronizationManager.getResourceMap().isEmpty();
    }

    static BoundState takeOffThisThread() {
        BoundState state = new BoundState(
                Map.copyOf(TransactionSynchronizationManager.getResourceMap()),
                TransactionSynchronizationManager.isSynchronizationActive()
                        ? TransactionSynchronizationManager.getSynchronizations()
                        : null,
                TransactionSynchronizationManager.getCurrentTransactionName(),
                TransactionSynchronizationManager.isCurrentTransactionReadOnly(),
                TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
                TransactionSynchronizationManager.isActualTransactionActive());
        state.resources.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
        TransactionSynchronizationManager.clear();
        return state;
    }

    void putOnThisThread() {
        resources.forEach(TransactionSynchronizationManager::bindResource);
        if (synchronizations != null) {
            TransactionSynchronizationManager.initSynchronization();
            synchronizations.forEach(TransactionSynchronizationManager::registerSynchronization);
        }
        TransactionSynchronizationManager.setCurrentTransactionName(name);
        TransactionSynchronizationManager.setCurrentTransactionReadOnly(readOnly);
        TransactionSynchronizationManager.setCurrentTransactionIsolationLevel(isolation);
        TransactionSynchronizationManager.setActualTransactionActive(actual);
    }

    /** The newest synchronization of this type on the current thread, or null if it has none. */
    static <S> @Nullable S newest(Class<S> type) {
        S found = null;
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
                found = type.isInstance(each) ? type.cast(each) : found;
            }
        }
        return found;
    }

    /** Rolls back what an ending task has left on this thread. That is an error, unless the task was cut short. */
    static void rollBackLeftovers(boolean abruptly) {
        boolean unknown;
        try {
            BegunTransaction.rollBackAll();
            unknown = isOnThisThread();
            if (TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationUtils.triggerAfterCompletion(TransactionSynchronization.STATUS_UNKNOWN);
            }
        } finally {
            takeOffThisThread();
        }
        if (unknown || !abruptly) {
            throw new IllegalTransactionStateException("The task ended with a transaction open, which "
                    + (unknown ? "no transaction manager bean could roll back" : "has been rolled back")
                    + ". End it in a finally block, or use Transactions.execute");
        }
    }
}
