package dev.weft.spring.internal.tx;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The connection of a task that was started inside another's transaction. Until that has ended, the task may only read,
 * unless it begins a transaction of its own. Otherwise its writes would be committed even if the outer ones were rolled back.
 */
final class GuardedConnection {
    private static final String WRITES = "Its write would be committed";

    private final Connection connection;
    private final Connection proxy;
    private final OpenTransaction outer;
    private volatile boolean begunByHand;

    private GuardedConnection(Connection connection, OpenTransaction outer) {
        this.connection = connection;
        this.outer = outer;
        this.proxy = (Connection) proxy(Connection.class, this::onConnection);
    }

    static Connection of(Connection connection, OpenTransaction outer) {
        return new GuardedConnection(connection, outer).proxy;
    }

    private @Nullable Object onConnection(Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("unwrap") && isGuarded()) {
            if (((Class<?>) arguments[0]).isInstance(proxy)) {
                return proxy;
            }
            throw refusal("The driver's own connection could commit a write", null);
        }
        Object result = AopUtils.invokeJoinpointUsingReflection(connection, method, arguments);
        if (method.getName().equals("setAutoCommit")) {
            begunByHand = !(Boolean) arguments[0];
        }
        if (!(result instanceof Statement statement)) {
            return result;
        }
        String prepared = sqlIn(arguments);
        return proxy(method.getReturnType(), (called, given) -> onStatement(statement, prepared, called, given));
    }

    private @Nullable Object onStatement(
            Statement statement, @Nullable String prepared, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        if (name.equals("getConnection")) {
            return proxy;
        }
        if (!name.startsWith("execute") || !isGuarded()) {
            return AopUtils.invokeJoinpointUsingReflection(statement, method, arguments);
        }
        String sql = arguments.length == 0 ? prepared : sqlIn(arguments);
        if (sql == null
                || !SqlText.hasOnlyQueries(sql)
                || statement.getResultSetConcurrency() == ResultSet.CONCUR_UPDATABLE) {
            throw refusal(WRITES, null);
        }
        return query(statement, method, arguments);
    }

    private @Nullable Object query(Statement statement, Method method, Object[] arguments) throws Throwable {
        try (ReadOnlyTransaction transaction = new ReadOnlyTransaction(connection, statement)) {
            try {
                transaction.forbidWrites();
            } catch (SQLException unable) {
                throw refusal("The database did not make its query read-only, so that could commit a write", unable);
            }
            Object result = AopUtils.invokeJoinpointUsingReflection(statement, method, arguments);
            if (transaction.hasChanges()) {
                throw refusal(WRITES, null);
            }
            return result;
        } catch (SQLException failure) {
            throw ReadOnlyTransaction.isRefusalOfWrite(failure) ? refusal(WRITES, failure) : failure;
        }
    }

    /** A transaction of the task's own may be on another data source, which leaves this connection in auto-commit. */
    private boolean isGuarded() throws SQLException {
        return !outer.hasEnded()
                && !begunByHand
                && (!TransactionSynchronizationManager.isActualTransactionActive() || connection.getAutoCommit());
    }

    @SuppressWarnings("NullAway") // The cause may be null.
    private IllegalTransactionStateException refusal(String danger, @Nullable SQLException cause) {
        return new IllegalTransactionStateException(
                "This task was started inside " + outer + ", which it cannot join. " + danger
                        + " at once, even if that transaction is rolled back. Do this in the task that owns the"
                        + " transaction, or give this one its own: call a @Transactional method, or Transactions.execute",
                cause);
    }

    private static @Nullable String sqlIn(Object[] arguments) {
        return arguments.length > 0 && arguments[0] instanceof String sql ? sql : null;
    }

    private interface Handler {
        @Nullable
        Object handle(Method method, Object[] arguments) throws Throwable;
    }

    private static Object proxy(Class<?> type, Handler handler) {
        return Proxy.newProxyInstance(
                GuardedConnection.class.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> switch (method.getName()) {
                    case "equals" -> self == arguments[0];
                    case "hashCode" -> System.identityHashCode(self);
                    default -> handler.handle(method, arguments == null ? new Object[0] : arguments);
                });
    }
}
