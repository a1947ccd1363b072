package dev.weft.durable.jdbc;

import dev.weft.durable.store.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The PostgreSQL session that a transaction's body and its checkpoint share. It undoes the body's changes to the settings
 * that the checkpoint depends on, and remembers which failure closed the connection, if one did.
 */
final class PostgresSession implements GuardedConnection.Watch {
    /** They are restored in this order, since setting the session's user also resets its role. */
    private static final List<String> SETTINGS = List.of(
            "session_authorization",
            "role",
            "search_path",
            "statement_timeout",
            "lock_timeout",
            "synchronous_commit",
            "transaction_read_only");

    private static final String READ = SETTINGS.stream()
            .map(name -> ", current_setting('" + name + "')")
            .collect(Collectors.joining("", "SELECT current_setting('transaction_isolation')", "; "));

    /**
     * Deferred triggers belong to the body, so they fire before its settings go. The old values are set for the session,
     * which undoes a plain {@code SET} as well as a {@code SET LOCAL}, and so leaves the pool's connection as it was.
     */
    private static final String RESTORE = SETTINGS.stream()
            .map(name ->
                    "CASE WHEN pg_catalog.current_setting('%1$s') <> was[%2$d] THEN pg_catalog.set_config('%1$s', was[%2$d], false) END"
                            .formatted(name, SETTINGS.indexOf(name) + 1))
            .collect(Collectors.joining(
                    ", ", "SET CONSTRAINTS ALL IMMEDIATE; SELECT ", " FROM (SELECT ?::text[]) AS settings(was); "));

    private final Connection connection;
    private final String limitIdling;
    private final List<String> settings = new ArrayList<>();
    private final boolean readCommitted;
    private volatile @Nullable SQLException fatal;

    /** Begins a transaction at the pool's own isolation level, with the statement {@code limitIdling}. */
    PostgresSession(Connection connection, String limitIdling) throws SQLException {
        this.connection = connection;
        this.limitIdling = limitIdling;
        try (Statement statement = connection.createStatement()) {
            statement.execute(READ + limitIdling);
            try (ResultSet row = statement.getResultSet()) {
                row.next();
                readCommitted = row.getString(1).startsWith("read ");
                for (int i = 0; i < SETTINGS.size(); i++) {
                    settings.add(row.getString(i + 2));
                }
            }
        }
    }

    boolean isReadCommitted() {
        return readCommitted;
    }

    /** The statements that restore the settings. They are sent with the checkpoint, to save a round trip. */
    PostgresCheckpoints.Preamble restore() throws SQLException {
        return new PostgresCheckpoints.Preamble(
                RESTORE + limitIdling + "; ",
                List.of(connection.createArrayOf("text", settings.toArray(String[]::new))));
    }

    /**
     * A pool may close a healthy connection: HikariCP does so after "feature not supported". Later calls then say only
     * that it is closed, which would pass for an outage, so they report the first failure instead.
     */
    @Override
    public SQLException failed(SQLException failure) throws SQLException {
        check();
        if (connection.isClosed()) {
            fatal = failure;
        }
        return failure;
    }

    @Override
    public void check() throws SQLException {
        SQLException first = fatal;
        if (first != null) {
            throw Sql.copy(first);
        }
    }

    /** The failure that closed the connection, or null if none did. */
    @Nullable
    SQLException fatalFailure() {
        return fatal;
    }
}
