package dev.weft.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.Blocking;
import dev.weft.durable.Engine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the pages over a million runs, and prints how long each took. */
@Blocking
@Tag("stress")
class MillionRunsTest {
    private static final int REQUESTS = 9;

    /** Copies of one run, a second apart, in ten workflows. One in 1,000 has failed, and the first has 10,000 children. */
    private static final String FILL = """
            WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 999999)
            INSERT INTO weft_run (id, workflow, nonce, status, created, updated, error, state, parent)
            SELECT 'run-' || (1000000 + n), 'flow-' || (n % 10), nonce,
              CASE WHEN n % 1000 = 0 THEN 'FAILED' WHEN n % 20 = 1 THEN 'WAITING' ELSE 'DONE' END,
              created - 1000 * (1000000 - n), created, CASE WHEN n % 1000 = 0 THEN 'Card declined' END, state,
              CASE WHEN n <= 10000 THEN id END
            FROM weft_run CROSS JOIN numbers""";

    @Test
    void sqlite(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("runs.db");
        try (Engine engine = Engine.sqlite(file)) {
            fill(engine, "jdbc:sqlite:" + file);
            visit("SQLite", engine);
        }
    }

    @Test
    void postgres() throws Exception {
        String server = System.getenv("WEFT_TEST_POSTGRES_URL");
        assumeTrue(server != null, "WEFT_TEST_POSTGRES_URL is not set");
        String schema = "test_" + UUID.randomUUID().toString().replace('-', '_');
        String url = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        execute(url, "CREATE SCHEMA " + schema);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(url);
            try (Engine engine = Engine.postgres(pool)) {
                fill(engine, url);
                execute(url, "VACUUM ANALYZE weft_run");
                visit("PostgreSQL", engine);
            }
        } finally {
            execute(url, "DROP SCHEMA " + schema + " CASCADE");
        }
    }

    private static void fill(Engine engine, String url) throws SQLException {
        engine.start("flow-0", "first", "input");
        execute(url, FILL);
    }

    private static void visit(String name, Engine engine) throws IOException {
        try (RunConsole console = RunConsole.builder(engine).start()) {
            Visitor operator = new Visitor(console.uri()).signIn();
            System.out.println(name + ": first and median of " + REQUESTS + " requests, in ms");
            time(operator, "/", "1,000,000");
            time(operator, "/?status=failed", "run-1999000");
            time(operator, "/?workflow=flow-3&age=%2B7d", "run-139");
            time(operator, "/?parent=first", "run-1010000");
            time(operator, "/run?id=first", "run-1000020");
            time(operator, "/workflows", "99,000");
            time(operator, "/?search=declined&status=failed", "run-1999000");
            time(operator, "/?search=run-1234567", ">run-1234567<");
        }
    }

    private static void time(Visitor operator, String page, String expected) throws IOException {
        long[] millis = new long[REQUESTS];
        for (int i = 0; i < REQUESTS; i++) {
            long start = System.nanoTime();
            String body = operator.get(page).body();
            millis[i] = (System.nanoTime() - start) / 1_000_000;
            assertThat(body).contains(expected);
        }
        long first = millis[0];
        Arrays.sort(millis);
        System.out.printf("%6d %6d  %s%n", first, millis[REQUESTS / 2], page);
    }

    private static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
