package dev.weft.durable.jdbc;

import static dev.weft.durable.jdbc.Proxies.forward;
import static dev.weft.durable.jdbc.Proxies.proxy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection's prepared statements for their next use, as SQLite's driver does not: preparing a checkpoint costs
 * about as much as executing it. One thread uses it at a time, and closing the connection closes them.
 */
final class StatementCache {
    private static final int CAPACITY = 48;

    private final Connection connection;

    /** Those that are not in use, the longest idle first. */
    private final Map<String, PreparedStatement> idle = new LinkedHashMap<>();

    private StatementCache(Connection connection) {
        this.connection = connection;
    }

    static Connection around(Connection connection) {
        StatementCache cache = new StatementCache(connection);
        return proxy(
                Connection.class,
                (proxy, method, arguments) -> method.getName().equals("prepareStatement") && arguments.length == 1
                        ? cache.lend((String) arguments[0])
                        : forward(connection, method, arguments));
    }

    private PreparedStatement lend(String sql) throws SQLException {
        PreparedStatement kept = idle.remove(sql);
        return proxy(PreparedStatement.class, new Loan(sql, kept == null ? connection.prepareStatement(sql) : kept));
    }

    private final class Loan implements InvocationHandler {
        private final String sql;
        private final PreparedStatement statement;

        /** The driver discards a statement after some failures. */
        private boolean failed;

        Loan(String sql, PreparedStatement statement) {
            this.sql = sql;
            this.statement = statement;
        }

        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
            if (method.getName().equals("close") && !failed) {
                statement.clearParameters();
                idle.put(sql, statement);
                if (idle.size() > CAPACITY) {
                    PreparedStatement eldest = idle.values().iterator().next();
                    idle.values().remove(eldest);
                    eldest.close();
                }
                return null;
            }
            try {
                return forward(statement, method, arguments);
            } catch (SQLException failure) {
                failed = true;
                throw failure;
            }
        }
    }
}
