package dev.weft.durable.store;

import static dev.weft.durable.store.Proxies.forward;
import static dev.weft.durable.store.Proxies.proxy;

import dev.weft.durable.store.Database.Work;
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
    private volatile boolean rolledBack;

    private RollbackWatch() {}

    static <T> T run(Connection connection, Work<T> work) throws SQLException {
        SQLiteConnection sqlite = connection.unwrap(SQLiteConnection.class);
        RollbackWatch watch = new RollbackWatch();
        sqlite.addCommitListener(watch);
        try {
            T result = work.run(proxy(
                    Connection.class,
                    (proxy, method, arguments) ->
                            watch.guard(method.getReturnType(), forward(connection, method, arguments))));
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
        return proxy(type, (proxy, method, arguments) -> {
            if (method.getName().startsWith("execute")) {
                check();
            }
            return method.getName().equals("equals") ? proxy == arguments[0] : forward(result, method, arguments);
        });
    }

    private void check() throws SQLException {
        if (rolledBack) {
            throw new SQLException("An earlier statement rolled back the whole transaction", "25000");
        }
    }

    @Override
    public void onCommit() {}

    @Override
    public void onRollback() {
        rolledBack = true;
    }
}
