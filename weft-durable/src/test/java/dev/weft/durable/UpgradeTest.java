package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.weft.Blocking;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that release 0.1.0 left when it was killed, with a run in each status. The fixtures are never written again. */
@Blocking
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"SQLite", "PostgreSQL"})
class UpgradeTest {
    private final boolean sqlite;
    private final Flows flows = new Flows();
    private TestDatabase database;
    private Engine engine;

    UpgradeTest(String kind) {
        sqlite = kind.equals("SQLite");
    }

    @BeforeEach
    void restore(@TempDir Path folder) throws Exception {
        database = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres();
        if (sqlite) {
            try (var in = getClass().getResourceAsStream("/version1/statuses.db")) {
                Files.copy(in, database.file());
            }
        } else {
            database.sql(Build.resource("version1/statuses.sql"));
        }
        // The fixture's times are those of the day that it was written, which may lie ahead of this machine's clock.
        database.sql("UPDATE weft_run SET due = 0, updated = 0 WHERE id IN ('ready', 'running', 'pausing')");
        database.sql("UPDATE weft_run SET deadline = 0 WHERE id = 'pausing'");
        engine = database.open(flows.snapshots, Engine.Options.DEFAULT);
    }

    @AfterEach
    void close() throws Exception {
        if (database != null) {
            database.close();
        }
    }

    @Test
    void readingLeavesTheTablesToOlderWorkers() throws Exception {
        assertThat(database.sql("SELECT DISTINCT status FROM weft_run"))
                .containsExactlyInAnyOrder("READY", "RUNNING", "WAITING", "STUCK", "DONE", "FAILED", "CANCELLED");
        assertThat(engine.check()).isEmpty();
        assertThat(engine.list()).hasSize(8);
        assertThat(engine.signals("ready")).hasSize(2);
        assertThat(engine.<List<String>>result("done")).hasSize(1);
        assertThat(engine.list(RunQuery.all()).runs()).hasSize(8);
        assertThat(engine.list(RunQuery.all().childrenOf("done")).runs()).isEmpty();
        assertThat(engine.counts()).containsEntry(Status.FAILED, 1L);
        assertThat(engine.describe("waiting")).contains("answer");
        assertThat(engine.history("done")).map(RunEvent::kind).containsExactly(RunEvent.Kind.CREATED);
        assertThat(engine.published("done")).isEmpty();
        assertThat(engine.schedules()).isEmpty();
        assertThat(engine.limits()).isEmpty();
        assertThat(database.sql("SELECT version FROM weft_schema")).containsExactly("1");
    }

    @Test
    void everyRunFinishes() throws Exception {
        finishEveryRun();
        assertThatThrownBy(() -> engine.restart("done")).hasMessageContaining("did not keep its input");
        engine.restart("ready");
        engine.signal("ready", "number", 3);
        engine.signal("ready", "number", 4);
        assertThat(engine.<List<Integer>>result("ready")).containsExactly(3, 4);
    }

    /** On SQLite the caller then holds the only write lock, and on PostgreSQL a lock that an upgrade must wait for. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransactionThatIsUnderWayCanStartAndSignalRuns(boolean commits) throws Exception {
        database.sql("CREATE TABLE orders (id TEXT)");
        try (Connection connection = DriverManager.getConnection(database.url);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            statement.execute("INSERT INTO orders SELECT id FROM weft_run WHERE id = 'done'");
            assertThat(engine.signal(connection, "waiting", "other", "sent twice", "key"))
                    .isTrue();
            assertThat(engine.start(connection, "unknown", "new", 1)).isTrue();
            if (commits) {
                connection.commit();
            } else {
                connection.rollback();
            }
        }
        assertThat(database.sql("SELECT version FROM weft_schema")).containsExactly(commits ? "2" : "1");
        assertThat(database.sql("SELECT id FROM orders")).hasSize(commits ? 1 : 0);
        assertThat(engine.find("new").isPresent()).isEqualTo(commits);
        finishEveryRun();
    }

    /** Upgrades the tables, and says when it begins and when it has. */
    static final class Upgrader {
        @Blocking
        public static void main(String[] args) {
            Engine engine = new TestDatabase(args[0]).open(Snapshots.builder().build(), Engine.Options.DEFAULT);
            System.out.println("upgrading");
            engine.unschedule("none");
            System.out.println("upgraded");
            Runtime.getRuntime().halt(0);
        }
    }

    /** There are so many runs that building the indexes takes a while. Each process lives a little longer than the last. */
    @Test
    @Tag("stress")
    void processesThatAreKilledWhileUpgradingLeaveTheTablesWhole() throws Exception {
        database.sql("""
                WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)
                INSERT INTO weft_run (id, workflow, nonce, status, created, updated, state)
                SELECT 'old ' || n, workflow, nonce, status, n, n, state FROM weft_run, numbers WHERE id = 'done'""");
        int interrupted = 0;
        for (long millis = 20; database.sql("SELECT version FROM weft_schema").contains("1"); millis += millis / 2) {
            assertThat(database.sql("SELECT count(epoch) FROM weft_run")).containsExactly("200008");
            Process upgrader = Build.java(Build.CLASS_PATH, Upgrader.class.getName(), database.url)
                    .start();
            assertThat(upgrader.inputReader().readLine()).isEqualTo("upgrading");
            interrupted += upgrader.waitFor(millis, TimeUnit.MILLISECONDS) ? 0 : 1;
            upgrader.destroyForcibly().waitFor();
        }
        assertThat(interrupted).isGreaterThan(2);
        assertThat(engine.counts()).containsEntry(Status.DONE, 200_001L);
        finishEveryRun();
    }

    private void finishEveryRun() throws Exception {
        String key = database.sql("SELECT nonce || '-' || sequence FROM weft_run WHERE id = 'running'")
                .get(0);
        Engine reader = database.open(flows.snapshots, Engine.Options.DEFAULT);
        flows.gate.release();
        flows.registeredOn(engine);
        assertThat(reader.find("failed").orElseThrow().status()).isEqualTo(Status.FAILED);
        engine.retry("failed");
        engine.signal("waiting", "other", "sent twice", "key");
        engine.signal("waiting", "answer", "yes");

        assertThat(engine.<List<Integer>>result("ready")).containsExactly(1, 2);
        assertThat(engine.<List<Integer>>result("stuck")).containsExactly(7);
        assertThat(engine.<String>result("running")).isEqualTo("in!");
        assertThat(engine.<String>result("waiting")).isEqualTo("yes");
        assertThat(engine.<Integer>result("pausing")).isEqualTo(42);
        assertThat(engine.<Integer>result("failed")).isEqualTo(42);
        assertThatThrownBy(() -> engine.result("cancelled")).isInstanceOf(CancellationException.class);
        assertThat(engine.signals("waiting"))
                .map(SignalInfo::payload)
                .singleElement()
                .asString()
                .contains("kept");
        assertThat(flows.events).contains(key).doesNotContain("first", "undone");
    }

    /** Each of the old release's statements that start, claim, write, retry or signal a run names one of these. */
    @Test
    void theOldReleaseCanNoLongerWrite() throws Exception {
        List<String> updates = List.of("epoch = epoch", "signals = signals", "refused_by = refused_by");
        for (String update : updates) {
            database.sql("UPDATE weft_run SET " + update);
        }
        engine.cancel("waiting");
        for (String update : updates) {
            assertThatThrownBy(() -> database.sql("UPDATE weft_run SET " + update))
                    .isInstanceOf(SQLException.class);
        }
    }

    /** A column in the way stops the upgrade at its last statement, with all the others uncommitted. */
    @Test
    void anUpgradeThatStopsHalfwayLeavesTheOldTablesWhole() throws Exception {
        database.sql("ALTER TABLE weft_signal ADD COLUMN refused_as TEXT");
        assertThatThrownBy(() -> engine.cancel("waiting")).isInstanceOf(DatabaseException.class);
        assertThat(database.sql("SELECT epoch FROM weft_run")).hasSize(8);
        database.sql("ALTER TABLE weft_signal DROP COLUMN refused_as");
        finishEveryRun();
    }

    /** A lock on the signals holds the upgrade before its last statement. SQLite has no lock that would do that. */
    @Test
    void anUpgradeWhoseSessionIsKilledHalfwayLeavesTheOldTablesWhole() throws Exception {
        assumeFalse(sqlite);
        try (Connection other = database.pool().getConnection();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("LOCK weft_signal IN ACCESS SHARE MODE");
            var upgrade = Weft.future(() -> engine.cancel("waiting"));
            String kill = "SELECT pg_terminate_backend(pid) FROM pg_locks"
                    + " WHERE relation = 'weft_signal'::regclass AND mode = 'AccessExclusiveLock' AND NOT granted";
            while (database.sql(kill).isEmpty()) {
                Weft.sleep(Duration.ofMillis(5));
            }
            assertThatThrownBy(upgrade::join).hasCauseInstanceOf(DatabaseException.class);
        }
        assertThat(database.sql("SELECT epoch FROM weft_run")).hasSize(8);
        finishEveryRun();
    }
}
