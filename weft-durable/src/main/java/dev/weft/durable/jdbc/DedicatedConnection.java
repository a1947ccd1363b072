package dev.weft.durable.jdbc;

import dev.weft.durable.store.Database.Work;
import dev.weft.durable.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A connection that stays out of its pool, so that checkpoints and renewals never queue behind the user's transactions.
 * It is replaced after any failure. One thread uses it at a time.
 */
final class DedicatedConnection {
    /**
     * Each statement here finds a few rows by an index. Left alone, the planner would plan a checkpoint anew each time,
     * which costs more than writing it; or keep a plan that scans the table, made while that was small.
     */
    private static final Map<String, String> SETTINGS = Map.of(
            "plan_cache_mode", "force_generic_plan",
            "enable_seqscan", "off",
            "enable_bitmapscan", "off",
            "enable_hashjoin", "off",
            "enable_mergejoin", "off",
            "jit", "off");

    private static final String IDLE_LIMIT = "idle_in_transaction_session_timeout";

    private final DataSource source;
    private final long leaseMillis;
    private @Nullable Connection connection;
    private boolean closed;

    DedicatedConnection(DataSource source, long leaseMillis) {
        this.source = source;
        this.leaseMillis = leaseMillis;
    }

    /** How long to wait for an answer. A statement may wait out a frozen worker's transaction, which takes a lease. */
    static int timeout(long leaseMillis) {
        return (int) Math.min(Integer.MAX_VALUE, 2 * leaseMillis + 10_000);
    }

    boolean isOpen() {
        return connection != null;
    }

    <T> T use(Work<T> work) throws SQLException {
        if (closed) {
            throw new SQLException("the engine is closed", "08003");
        }
        try {
            Connection current = connection;
            if (current == null) {
                connection = current = source.getConnection();
                current.setAutoCommit(true);
                current.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
                current.setNetworkTimeout(Runnable::run, timeout(leaseMillis));
                Sql.execute(current, forEachSetting("SET %s = %s;") + "SET " + IDLE_LIMIT + " = " + leaseMillis);
            }
            return work.run(current);
        } catch (SQLException failure) {
            discard();
            throw failure;
        }
    }

    /** Runs the work in a transaction. */
    <T> T transact(Work<T> work) throws SQLException {
        return use(current -> {
            current.setAutoCommit(false);
            try {
                T result = work.run(current);
                current.setAutoCommit(true); // This commits.
                return result;
            } catch (RuntimeException | Error failure) {
                discard();
                throw failure;
            }
        });
    }

    private static String forEachSetting(String statement) {
        return SETTINGS.entrySet().stream()
                .map(setting -> statement.formatted(setting.getKey(), setting.getValue()))
                .collect(Collectors.joining());
    }

    void close() {
        closed = true;
        discard();
    }

    private void discard() {
        try (Connection old = connection) {
            connection = null;
            if (old != null) {
                if (!old.getAutoCommit()) {
                    old.rollback();
                    old.setAutoCommit(true);
                }
                Sql.execute(old, forEachSetting("RESET %s;") + "RESET " + IDLE_LIMIT + "; UNLISTEN *");
            }
        } catch (SQLException ignored) {
            // It is broken, which is why it is going.
        }
    }
}
