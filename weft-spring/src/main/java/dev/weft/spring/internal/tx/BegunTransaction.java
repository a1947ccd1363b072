package dev.weft.spring.internal.tx;

import dev.weft.runtime.thread.Locks;
import java.util.ArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * Remembers which manager began a transaction, so that one which a task leaves open can be rolled back. As a synchronization,
 * it is put aside, brought back and dropped with its transaction.
 */
final class BegunTransaction implements TransactionSynchronization {
    private final PlatformTransactionManager manager;
    private final TransactionStatus status;

    /** JTA has a thread-local of its own, so its transactions cannot move. A task that holds a lock keeps its thread. */
    private final @Nullable Lock tie;

    private BegunTransaction(PlatformTransactionManager manager, TransactionStatus status) {
        this.manager = manager;
        this.status = status;
        this.tie = manager instanceof JtaTransactionManager ? new ReentrantLock() : null;
        if (tie != null) {
            Locks.lock(tie, "the start of a JTA transaction");
        }
    }

    /** Listens to each transaction manager bean. */
    static final class Installer implements BeanPostProcessor {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
            if (bean instanceof PlatformTransactionManager manager
                    && bean instanceof ConfigurableTransactionManager configurable) {
                requireSynchronization(manager, name);
                // The application may have given it a list that cannot grow.
                var listeners = new ArrayList<>(configurable.getTransactionExecutionListeners());
                listeners.add(new Listener(manager));
                configurable.setTransactionExecutionListeners(listeners);
            }
            return bean;
        }
    }

    /** A database transaction with no synchronizations could be neither guarded from child tasks nor rolled back. */
    private static void requireSynchronization(PlatformTransactionManager bean, String name) {
        if (bean instanceof AbstractPlatformTransactionManager manager
                && manager.getTransactionSynchronization() == AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER
                && isForDatabase(manager)) {
            throw new IllegalStateException(
                    "The transaction manager " + name + " has SYNCHRONIZATION_NEVER, so a task"
                            + " that is started inside one of its transactions could commit a write unseen. Remove that setting");
        }
    }

    /** The managers for JDBC, JPA and Hibernate share no type, but each has this method. */
    private static boolean isForDatabase(PlatformTransactionManager manager) {
        return manager instanceof JtaTransactionManager || ClassUtils.hasMethod(manager.getClass(), "getDataSource");
    }

    private record Listener(PlatformTransactionManager manager) implements TransactionExecutionListener {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
            if (failure == null
                    && !transaction.isNested()
                    && transaction instanceof TransactionStatus status
                    && TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(new BegunTransaction(manager, status));
            }
        }
    }

    /** Whether the current thread has a transaction that cannot leave it. */
    static boolean isTiedToThisThread() {
        BegunTransaction newest = BoundState.newest(BegunTransaction.class);
        return newest != null && newest.tie != null;
    }

    /** Rolls back the current thread's transaction, and then each that it had put aside. */
    static void rollBackAll() {
        for (BegunTransaction each; (each = BoundState.newest(BegunTransaction.class)) != null; ) {
            each.manager.rollback(each.status);
        }
    }

    @Override
    public void afterCompletion(int outcome) {
        if (tie != null) {
            Locks.unlock(tie);
        }
    }
}
