package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteException;

@Blocking
class SqliteEngineTest extends EngineContract {
    @TempDir
    Path folder;

    @Override
    TestDatabase createDatabase() {
        return TestDatabase.sqlite(folder);
    }

    @Durable
    @Suspends
    static void goOnAfterARollback(Run run, String entry) throws SQLException {
        run.transactionDo("write", connection -> {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO ledger (entry) VALUES (?)");
                    Statement statement = connection.createStatement()) {
                insert.setString(1, entry);
                insert.execute();
                assertThatThrownBy(() -> statement.execute("INSERT OR ROLLBACK INTO ledger SELECT * FROM ledger"))
                        .isInstanceOf(SQLException.class);
                try (Statement another = statement.getConnection().createStatement()) {
                    assertThatThrownBy(() -> another.execute("INSERT INTO ledger VALUES ('other')"))
                            .hasRootCauseInstanceOf(SQLiteException.class);
                }
                insert.execute();
            }
        });
    }

    @Test
    void nothingCommitsAfterAStatementHasRolledTheTransactionBack() throws Exception {
        engine.registerDo("careless", SqliteEngineTest::goOnAfterARollback);
        engine.start("careless", "a", "entry");
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("rolled back the whole transaction");
        assertThat(database.sql("SELECT entry FROM ledger")).isEmpty();
    }

    /** A check loads a run and then reads its signals, so a codec can hold it between two statements. */
    @Test
    void aCallThatIsOvertakenByClosingSaysThatTheEngineIsClosed() throws Exception {
        Snapshots pausing = Snapshots.builder()
                .codec(Pattern.class, Pattern::pattern, (String text) -> {
                    flows.events.add("loading");
                    flows.gate.acquireUninterruptibly();
                    return Pattern.compile(text);
                })
                .build();
        Engine closing = database.open(pausing, Engine.Options.DEFAULT);
        closing.start("unknown", "a", Pattern.compile("a"));
        closing.signal("a", "go", 1);
        var check = Weft.future(() -> closing.check());
        flows.events.take();
        closing.close();
        flows.gate.release();
        assertThatThrownBy(check::join).hasRootCauseMessage("The engine is closed");
    }

    @Test
    void aFileHasOneWorker() {
        assertThatThrownBy(this::worker).hasMessageContaining("Another engine is running the workflows of");
    }

    @Test
    void aFileThatABodyCannotOpenIsItsOwnFault() {
        engine.start("sql", "a", List.of("ATTACH '" + folder.resolve("no/such.db") + "' AS other"));
        assertThat(engine.<List<String>>result("a")).containsExactly("refused");
    }

    /** Another process is the only witness of a lock that this one has lost. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecondClassLoaderDoesNotFreeTheWorkersLock(boolean sharesDriver) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : Build.CLASS_PATH.split(File.pathSeparator, -1)) {
            path.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader parent = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return sharesDriver && name.startsWith("org.sqlite.") ? Class.forName(name) : super.findClass(name);
            }
        };
        try (var loader = new URLClassLoader(path.toArray(URL[]::new), parent)) {
            var main = loader.loadClass(SecondWorker.class.getName()).getMethod("main", String[].class);
            assertThatThrownBy(() -> main.invoke(
                            null, (Object) new String[] {database.file().toString()}))
                    .cause()
                    .hasMessageContaining(
                            sharesDriver ? "Another engine is running" : "another copy of the SQLite driver");
        }
        Process other = Build.java(
                        Build.CLASS_PATH,
                        SecondWorker.class.getName(),
                        database.file().toString())
                .redirectErrorStream(true)
                .start();
        assertThat(other.inputReader().lines()).anyMatch(line -> line.contains("Another engine is running"));
    }

    public static final class SecondWorker {
        public static void main(String[] args) {
            Flows flows = new Flows();
            try (Engine second = Engine.sqlite(Path.of(args[0]), flows.snapshots)) {
                flows.registeredOn(second);
            }
        }
    }

    @Test
    void openingWaitsForAnotherThatIsCreatingTheFile() throws Exception {
        Path file = folder.resolve("new.db");
        CompletableFuture<Engine> opening;
        try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            opening = CompletableFuture.supplyAsync(() -> Engine.sqlite(file));
            Weft.sleep(Duration.ofMillis(200));
        }
        try (Engine opened = opening.join()) {
            assertThat(opened.list()).isEmpty();
        }
    }

    @Test
    void anyPathWorksAndIsInWalMode() {
        Path file = folder.resolve("new folder").resolve("runs?mode=ro #1 100%.db");
        try (Engine other = flows.registeredOn(Engine.sqlite(file, flows.snapshots))) {
            other.start("keys", "a", 1);
            assertThat(other.<List<String>>result("a")).hasSize(1);
            assertThat(file.resolveSibling(file.getFileName() + "-wal")).exists();
        }
    }

    @Test
    void aFileOfAnotherKindIsRefusedAndLeftAlone() throws Exception {
        Path file = Files.writeString(folder.resolve("notes.txt"), "Not a database at all, but a few words of text.");
        assertThatThrownBy(() -> Engine.sqlite(file))
                .isInstanceOf(DatabaseException.class)
                .hasMessageContainingAll("notes.txt", "not a database");
        assertThat(file).content().startsWith("Not a database");
    }

    /** SQLite reports its page limit just as it does a full disk. The limit belongs to the engine's own connection. */
    @Test
    void aFullDiskGivesAnErrorAndLosesNothing() {
        String large = "x".repeat(200_000);
        flows.suffix = "y".repeat(400_000);
        engine.start("gated", "running", large);
        until("running", run -> flows.events.size() == 2);
        engine.start("sql", "limit", List.of("PRAGMA max_page_count = 1"));
        engine.result("limit");

        assertThatThrownBy(() -> engine.start("keys", "new", large + large))
                .isInstanceOf(DatabaseException.class)
                .hasMessageContaining("disk is full");
        assertThatThrownBy(() -> engine.signal("running", "big", large + large)).isInstanceOf(DatabaseException.class);
        flows.gate.release(); // Its next checkpoint is three times as large, and must wait.
        engine.start("sql", "fill", List.of("INSERT INTO ledger VALUES (hex(zeroblob(100000)))"));
        assertThat(until("fill", run -> run.error() != null).error()).contains("disk is full");
        assertThat(engine.find("running").orElseThrow().place()).isEqualTo("gated: second");

        engine.start("sql", "free", List.of("PRAGMA max_page_count = 1000000"));
        assertThat(engine.<String>result("running")).isEqualTo(large + flows.suffix);
        assertThat(engine.<List<String>>result("fill")).containsExactly("1");
        assertThat(flows.events).hasSize(3);
        assertThat(engine.find("new")).isEmpty();
    }
}
