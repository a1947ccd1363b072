package dev.weft.durable.store;

import static dev.weft.durable.store.Proxies.forward;
import static dev.weft.durable.store.Proxies.proxy;

import dev.weft.durable.store.Database.Work;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteConnection;

/**
 * Some failures, such as a full disk or {@code INSERT OR ROLLBACK}, end SQLite's whole transaction. If a user's code caught
 * one and went on, each later statement would commit by itself, with no checkpoint. This refuses them.
 */
final class RollbackWatch implements SQLiteCommitListener {
    private final Connection guarded;
    private volatile boolean rolledBack;

    /** The failure that rolled it back, which tells the engine whether to try again. */
    private volatile @Nullable SQLException cause;

    private RollbackWatch(Connection connection) {
        guarded = proxy(
                Connection.class,
                (proxy, method, arguments) -> guard(method.getReturnType(), forward(connection, method, arguments)));
    }

    static <T> T run(Connection connection, Work<T> work) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        RollbackWatch watch = new RollbackWatch(connection);
        sqlite.addCommitListener(watch);
        try {
            T result = work.run(watch.guarded);
            watch.check();
            return result;
        } finally {
            sqlite.removeCommitListener(watch);
        }
    }

    private @Nullable Object guard(Class<?> type, @Nullable Object result) {
        if (result == null || !Statement.class.isAssignableFrom(type)) {
            return result;
        }
        return proxy(type, (proxy, method, arguments) -> switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "getConnection" -> guarded;
            default -> call(result, method, arguments);
        });
    }

    private @Nullable Object call(Object statement, Method method, Object @Nullable [] arguments) throws Throwable {
        if (method.getName().startsWith("execute")) {
            check();
        }
        try {
            return forward(statement, method, arguments);
        } catch (SQLException failure) {
            if (rolledBack && cause == null) {
                cause = failure;
            }
            throw failure;
        }
    }

    private void check() throws SQLException {
        if (rolledBack) {
            throw new SQLException("An earlier statement rolled back the whole transaction", "25000", cause);
        }
    }

    @Override
    public void onCommit() {}

    @Override
    public void onRollback() {
        rolledBack = true;
    }
}
