package dev.weft.durable;

import dev.weft.durable.store.Proxies;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** The connection that a transaction's body sees. Ending the transaction would part the user's SQL from its checkpoint. */
final class GuardedConnection implements InvocationHandler {
    /** Carries whatever the body threw out through the store. */
    static final class Thrown extends RuntimeException {
        private static final long serialVersionUID = 1;

        final Throwable thrown;

        Thrown(Throwable thrown) {
            super(thrown);
            this.thrown = thrown;
        }
    }

    private final Connection connection;
    private final Deque<Statement> statements = new ConcurrentLinkedDeque<>();
    private volatile boolean returned;

    private GuardedConnection(Connection connection) {
        this.connection = connection;
    }

    static @Nullable Object lend(Connection connection, Run.Transaction<?, ?> body) {
        GuardedConnection guard = new GuardedConnection(connection);
        try {
            return body.run(Proxies.proxy(Connection.class, guard));
        } catch (Throwable thrown) {
            throw new Thrown(thrown);
        } finally {
            guard.returned = true;
            guard.closeStatements();
        }
    }

    /** As closing a connection would. On SQLite it stays open, and a cursor left on it would block all later writes. */
    private void closeStatements() {
        for (Statement statement : statements) {
            try {
                statement.close();
            } catch (SQLException ignored) {
                // If the connection is broken, the commit says so.
            }
        }
    }

    private @Nullable Object track(@Nullable Object result) throws SQLException {
        if (result instanceof Statement statement) {
            while (!statements.isEmpty() && statements.element().isClosed()) {
                statements.pop();
            }
            statements.push(statement);
        }
        return result;
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        String name = method.getName();
        boolean autoCommit = name.equals("setAutoCommit") && arguments != null && Boolean.TRUE.equals(arguments[0]);
        if (returned && method.getDeclaringClass() != Object.class) {
            throw new IllegalStateException("This connection belonged to a transaction that has ended");
        }
        if (autoCommit
                || name.equals("commit")
                || name.equals("abort")
                || (name.equals("rollback") && arguments == null)) {
            throw new IllegalStateException("Cannot call " + name + " here: the engine commits when the body returns,"
                    + " and rolls back when it throws");
        }
        return switch (name) {
            case "close", "setAutoCommit" -> null;
            case "getAutoCommit" -> false;
            case "equals" -> arguments != null && proxy == arguments[0];
            default -> track(Proxies.forward(connection, method, arguments));
        };
    }
}
