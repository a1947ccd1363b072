package dev.weft.durable.jdbc;

import dev.weft.durable.store.Database.Work;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/**
 * The connection that a transaction's body sees. Ending the transaction would part the user's SQL from its checkpoint, so
 * that is refused, as a call and as SQL. Statements, result sets, arrays and metadata all lead back to their connection,
 * so each is handed out behind a {@link Guard} too.
 */
final class GuardedConnection {
    /** Notices when the database or the pool ends the transaction by itself. */
    interface Watch {
        /** Throws if no more statements may be executed. */
        void check() throws SQLException;

        /** Learns of a call that failed, and returns the exception to throw. */
        SQLException failed(SQLException failure) throws SQLException;
    }

    private final TransactionControl control;
    private final Watch watch;
    private final Guard root;

    /** Statements, and the result sets of metadata, which belong to none of those. The newest is first. */
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    private volatile boolean returned;

    private GuardedConnection(Connection connection, TransactionControl control, Watch watch) {
        this.control = control;
        this.watch = watch;
        this.root = new Guard(Connection.class, connection, null);
    }

    static <T> T lend(Connection connection, TransactionControl control, Watch watch, Work<T> work)
            throws SQLException {
        GuardedConnection guarded = new GuardedConnection(connection, control, watch);
        try {
            T result = work.run((Connection) guarded.root.proxy);
            watch.check();
            return result;
        } finally {
            guarded.returned = true;
            guarded.closeOpened();
        }
    }

    /** As closing a connection would. On SQLite it stays open, and a cursor left on it would block all later writes. */
    private void closeOpened() {
        for (AutoCloseable each : opened) {
            try {
                each.close();
            } catch (Exception ignored) {
                // If the connection is broken, the commit says so.
            }
        }
    }

    private void track(AutoCloseable resource) throws SQLException {
        while (opened.peek() instanceof Statement newest && newest.isClosed()) {
            opened.remove(newest);
        }
        opened.push(resource);
    }

    private static boolean endsTransaction(String name, Object @Nullable [] arguments) {
        return switch (name) {
            case "commit", "abort" -> true;
            case "rollback" -> arguments == null;
            case "setAutoCommit" -> arguments != null && Boolean.TRUE.equals(arguments[0]);
            default -> false;
        };
    }

    /** A driver may expect its own class, as of an array that it made. */
    private static void removeGuards(Object @Nullable [] arguments) {
        for (int i = 0; arguments != null && i < arguments.length; i++) {
            if (arguments[i] instanceof Proxy proxy && Proxy.getInvocationHandler(proxy) instanceof Guard guard) {
                arguments[i] = guard.target;
            }
        }
    }

    /** Stands in front of one of the driver's objects. */
    private final class Guard implements InvocationHandler {
        private final Object target;
        private final Object proxy;

        /** What handed it out. */
        private final @Nullable Guard parent;

        Guard(Class<?> type, Object target, @Nullable Guard parent) {
            this.target = target;
            this.parent = parent;
            this.proxy = Proxies.proxy(type, this);
        }

        @Override
        public @Nullable Object invoke(Object self, Method method, Object @Nullable [] arguments) throws Throwable {
            String name = method.getName();
            Object first = arguments == null ? null : arguments[0];
            if (method.getDeclaringClass() == Object.class) {
                return name.equals("equals") ? (Object) (self == first) : Proxies.forward(target, method, arguments);
            }
            if (returned) {
                return afterReturn(name);
            }
            if (first instanceof Class<?> type && method.getDeclaringClass() == Wrapper.class) {
                return name.equals("unwrap") ? unwrap(type) : (Object) isWrapperFor(type);
            }
            if (target instanceof Connection) {
                if (endsTransaction(name, arguments)) {
                    throw TransactionControl.refusal("call " + name);
                } else if (name.equals("close") || name.equals("setAutoCommit")) {
                    return null;
                } else if (name.equals("getAutoCommit")) {
                    return false;
                }
            }
            boolean executes = name.startsWith("execute");
            if (first instanceof String sql && (executes || name.startsWith("prepare") || name.equals("addBatch"))) {
                control.refuseIn(sql);
            }
            if (executes || name.equals("setSavepoint")) {
                watch.check();
            }
            removeGuards(arguments);
            try {
                return guard(method.getReturnType(), Proxies.forward(target, method, arguments));
            } catch (SQLException failure) {
                throw watch.failed(failure);
            }
        }

        private @Nullable Object afterReturn(String name) {
            return switch (name) {
                case "close", "free" -> null;
                case "isClosed" -> true;
                default -> throw new IllegalStateException("This belonged to a transaction that has ended");
            };
        }

        private boolean isWrapperFor(Class<?> type) throws SQLException {
            return type.isInstance(proxy) || (type.isInterface() && ((Wrapper) target).isWrapperFor(type));
        }

        private Object unwrap(Class<?> type) throws SQLException {
            if (type.isInstance(proxy)) {
                return proxy;
            }
            if (!type.isInterface()) {
                throw new SQLException(
                        "Cannot unwrap to the class " + type.getName() + " in a transaction. Ask for an interface",
                        "0A000");
            }
            return new Guard(type, ((Wrapper) target).unwrap(type), this).proxy;
        }

        private @Nullable Object guard(Class<?> declared, @Nullable Object result) throws SQLException {
            if (!(result instanceof Wrapper || result instanceof Array)) {
                return result;
            }
            if (result instanceof Connection) {
                return root.proxy;
            }
            // Of JDBC's methods, only getObject does not say what it returns.
            Class<?> type = declared.isInterface() ? declared : result instanceof Array ? Array.class : ResultSet.class;
            if (parent != null && parent.target == result && type.isInstance(parent.proxy)) {
                return parent.proxy;
            }
            if (result instanceof Statement statement && target instanceof Connection) {
                track(statement);
            } else if (result instanceof ResultSet rows && target instanceof DatabaseMetaData) {
                track(rows);
            }
            return new Guard(type, result, this).proxy;
        }
    }
}
