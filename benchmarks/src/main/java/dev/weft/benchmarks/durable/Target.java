package dev.weft.benchmarks.durable;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.durable.Engine;
import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A fresh SQLite file or PostgreSQL schema to measure on, with a connection of the benchmark's own. */
final class Target implements AutoCloseable {
    final String name;
    final Engine engine;
    final Connection connection;

    private final @Nullable Path file;
    private final @Nullable HikariDataSource pool;

    /** {@code where} is a PostgreSQL URL, or a folder for SQLite. */
    Target(String where, Snapshots snapshots) throws SQLException {
        String unique = "runs_" + Long.toHexString(System.nanoTime());
        if (where.startsWith("jdbc:")) {
            name = "PostgreSQL";
            file = null;
            pool = new HikariDataSource();
            pool.setJdbcUrl(where + "&currentSchema=" + unique);
            connection = DriverManager.getConnection(pool.getJdbcUrl());
            execute("CREATE SCHEMA " + unique);
            engine = Engine.postgres(pool, snapshots);
        } else {
            name = "SQLite";
            file = Path.of(where, unique + ".db");
            pool = null;
            engine = Engine.sqlite(file, snapshots);
            connection = DriverManager.getConnection("jdbc:sqlite:" + file);
            execute("PRAGMA synchronous = FULL");
        }
    }

    boolean isSqlite() {
        return file != null;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** How many bytes have gone to the log. On SQLite, the first call begins a read that keeps the log from being reused. */
    long logged() throws SQLException, IOException {
        String sql = file != null ? "SELECT version FROM weft_schema" : "SELECT pg_current_wal_insert_lsn() - '0/0'";
        connection.setAutoCommit(file == null);
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return file != null ? Files.size(Path.of(file + "-wal")) : row.getLong(1);
        }
    }

    @Override
    public void close() throws SQLException {
        engine.close();
        connection.close();
        if (pool != null) {
            pool.close();
        }
    }
}
