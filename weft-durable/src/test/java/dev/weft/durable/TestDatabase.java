package dev.weft.durable;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A fresh SQLite file, or a fresh schema in the PostgreSQL that {@code WEFT_TEST_POSTGRES_URL} names. */
public final class TestDatabase implements AutoCloseable {
    private static final String SQLITE = "jdbc:sqlite:";

    public final String url;
    private final List<AutoCloseable> opened = new ArrayList<>();
    private String schema;

    TestDatabase(String url) {
        this.url = url;
    }

    public static TestDatabase sqlite(Path folder) {
        return new TestDatabase(SQLITE + folder.resolve("runs.db"));
    }

    public static TestDatabase postgres() throws SQLException {
        String server = System.getenv("WEFT_TEST_POSTGRES_URL");
        assumeTrue(server != null, "WEFT_TEST_POSTGRES_URL is not set");
        String schema = "test_" + UUID.randomUUID().toString().replace('-', '_');
        TestDatabase database =
                new TestDatabase(server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema);
        database.schema = schema;
        database.sql("CREATE SCHEMA " + schema);
        return database;
    }

    public boolean isSqlite() {
        return url.startsWith(SQLITE);
    }

    public Path file() {
        return Path.of(url.substring(SQLITE.length()));
    }

    public HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(8);
        pool.setConnectionTimeout(10_000);
        opened.add(0, pool);
        return pool;
    }

    Engine open(Snapshots snapshots, Engine.Options options) {
        Engine engine =
                isSqlite() ? Engine.sqlite(file(), snapshots, options) : Engine.postgres(pool(), snapshots, options);
        opened.add(0, engine);
        return engine;
    }

    /** Runs a statement on a connection of its own, and returns the first column of any rows. */
    public List<String> sql(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                var statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(sql)) {
                for (var rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        if (schema != null) {
            sql("DROP SCHEMA " + schema + " CASCADE");
        }
    }
}
