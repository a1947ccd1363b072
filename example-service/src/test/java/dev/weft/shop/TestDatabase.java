package dev.weft.shop;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;

/** A schema of its own in the PostgreSQL that {@code WEFT_TEST_POSTGRES_URL} names, or else H2 and SQLite files. */
final class TestDatabase implements AutoCloseable {
    static final String POSTGRES = System.getenv("WEFT_TEST_POSTGRES_URL");

    private final String schema = "shop_" + UUID.randomUUID().toString().replace("-", "");
    final List<String> arguments;

    TestDatabase(Path folder) throws SQLException {
        if (POSTGRES == null) {
            arguments = List.of(
                    "--spring.datasource.url=jdbc:h2:" + folder.resolve("shop"),
                    "--weft.durable.file=" + folder.resolve("runs.db"));
        } else {
            execute("create schema " + schema);
            String separator = POSTGRES.contains("?") ? "&" : "?";
            arguments = List.of("--spring.datasource.url=" + POSTGRES + separator + "currentSchema=" + schema);
        }
    }

    private static void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(POSTGRES);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        if (POSTGRES != null) {
            execute("drop schema " + schema + " cascade");
        }
    }
}
