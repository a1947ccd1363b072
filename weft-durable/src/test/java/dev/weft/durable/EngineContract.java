package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.jdbc.PgConnection;
import org.sqlite.SQLiteConnection;

/** What an engine does, whichever database it is on. */
@Blocking
abstract class EngineContract {
    static final Duration LONG = Duration.ofDays(1);

    final Flows flows = new Flows();
    TestDatabase database;
    Engine engine;

    abstract TestDatabase createDatabase() throws Exception;

    @BeforeEach
    void open() throws Exception {
        database = createDatabase();
        database.sql("CREATE TABLE ledger (entry TEXT PRIMARY KEY)");
        engine = worker();
    }

    @AfterEach
    void close() throws Exception {
        flows.gate.release(100);
        if (database != null) {
            database.close();
        }
    }

    Engine client() {
        return database.open(flows.snapshots, Engine.Options.DEFAULT);
    }

    Engine worker() {
        return flows.registeredOn(client());
    }

    RunInfo until(String id, Predicate<RunInfo> condition) {
        while (true) {
            RunInfo run = engine.find(id).orElseThrow();
            if (condition.test(run)) {
                return run;
            }
            Weft.sleep(Duration.ofMillis(5));
        }
    }

    RunInfo until(String id, Status status) {
        return until(id, run -> run.status() == status);
    }

    /** The call runs in this thread as far as its first wait, so the engine is draining on return. */
    static CompletableFuture<Void> beginDraining(Engine engine) {
        return Weft.future(Runnable::run, () -> engine.drain());
    }

    /** Runs a transaction in a run of its own, which fails if the body throws. */
    void transact(Run.VoidTransaction<Exception> body) {
        flows.body = body;
        engine.start("transact", "transact", null);
        engine.result("transact");
    }

    static String insert(String entry) {
        return "INSERT INTO ledger VALUES ('" + entry + "')";
    }

    @Test
    void startIsIdempotentOnTheId() {
        String id = "'; DROP TABLE weft_run; -- 日本語 %";
        assertThat(engine.start("keys", id, 2)).isTrue();
        assertThat(engine.start("keys", id, 9)).isFalse();
        assertThat(engine.<List<String>>result(id)).hasSize(2);
        assertThat(engine.start("keys", id, 9)).isFalse();
        assertThatThrownBy(() -> engine.start("saga", id, LONG)).hasMessageContaining("belongs to a run of \"keys\"");
    }

    @Test
    void badInputIsRefusedAndStoresNothing() {
        for (String id : List.of("", "x".repeat(256), "a\0b", "\ud83d")) {
            assertThatThrownBy(() -> engine.start("keys", id, 1)).isInstanceOf(IllegalArgumentException.class);
        }
        assertThatThrownBy(() -> engine.start("keys", "a", new Object())).isInstanceOf(SnapshotException.class);
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> engine.signal("a", "b", 1)).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> engine.cancel("a")).isInstanceOf(NoSuchElementException.class);
        assertThatThrownBy(() -> engine.register("keys", flows::keys)).hasMessageContaining("already registered");
        assertThat(engine.list()).isEmpty();
    }

    @Test
    void keysDifferForEachPassRunAndReuseOfAnId() {
        List<String> keys = Weft.call(scope -> {
            List<Task<List<String>>> tasks = new ArrayList<>();
            for (int i = 0; i < 150; i++) {
                String id = "run " + i;
                tasks.add(scope.async(() -> engine.start("keys", id, 5) ? engine.<List<String>>result(id) : List.of()));
            }
            return new ArrayList<>(
                    Task.awaitAll(tasks).stream().flatMap(List::stream).toList());
        });
        assertThat(engine.purge("run 0") && engine.start("keys", "run 0", 5)).isTrue();
        keys.addAll(engine.result("run 0"));
        assertThat(keys).hasSize(755).doesNotHaveDuplicates();
    }

    @Test
    void aStepInProgressIsTakenAgainWithItsKeyAndEarlierOnesAreNot() throws Exception {
        engine.start("gated", "a", "in");
        assertThat(flows.events.take()).isEqualTo("first");
        String key = flows.events.take();
        assertThat(engine.describe("a")).contains("gated at \"second\" in Run.step", "String input = \"in\"");
        engine.close();
        engine = worker();
        assertThat(flows.events.take()).isEqualTo(key);
        flows.gate.release(2);
        assertThat(engine.<String>result("a")).isEqualTo("in!");
        assertThat(flows.events).containsExactly("third");
    }

    @Test
    void drainingLetsAStepFinishAndTakesNoMore() throws Exception {
        engine.start("gated", "a", "in");
        until("a", run -> flows.events.size() == 2);
        beginDraining(engine).cancel(true);
        assertThat(Weft.timeoutOrNull(Duration.ofMillis(200), () -> {
                    engine.drain();
                    return "drained";
                }))
                .isNull();
        flows.gate.release();
        engine.drain();
        assertThat(engine.find("a").orElseThrow())
                .extracting(RunInfo::status, RunInfo::place)
                .containsExactly(Status.WAITING, "gated: third");
        engine.close();
        assertThat(worker().<String>result("a")).isEqualTo("in!");
        assertThat(flows.events).hasSize(3).endsWith("third");
    }

    @Test
    void aStepThatWasInFlightIsFinishedBeforeACancellation() {
        engine.start("gated", "a", "in");
        until("a", run -> flows.events.size() == 2);
        engine.close();
        engine = client();
        engine.cancel("a");
        flows.gate.release(2);
        flows.registeredOn(engine);
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(CancellationException.class);
        assertThat(flows.events).hasSize(3).doesNotContain("third");
    }

    @Test
    void aStepIsRetriedByItsPolicyAndThenByHand() {
        flows.failures.set(4);
        engine.start("flaky", "a", Duration.ofMillis(1));
        assertThatThrownBy(() -> engine.result("a"))
                .isInstanceOf(RunFailedException.class)
                .hasMessageContainingAll("IOException: down", "Flows.java");
        assertThat(flows.events).hasSize(3);
        assertThat(engine.retry("a")).isTrue();
        assertThat(engine.<Integer>result("a")).isEqualTo(42);
        assertThat(flows.events).hasSize(5).containsOnly(flows.events.element());
        assertThat(engine.retry("a")).isFalse();
    }

    @Test
    void aRetryEvaluatesTheArgumentsFromTheCheckpoint() {
        engine.start("drain queue", "a", new ArrayDeque<>(List.of("x", "y", "z")));
        assertThat(engine.<List<String>>result("a")).containsExactly("x", "y", "z");
    }

    @Test
    void signalsArriveOnceEachAndInOrderWhetherEarlyOrLate() throws Exception {
        Engine sender = client();
        engine.start("collect", "a", 20);
        for (int i = 0; i < 20; i++) {
            assertThat(engine.signal("a", "other", "ignored")).isTrue();
            assertThat(i % 2 == 0 ? engine.signal("a", "number", i) : sender.signal("a", "number", i, "key " + i))
                    .isTrue();
            assertThat(i == 0 || engine.signal("a", "number", -1, "key 1")).isTrue();
        }
        assertThat(sender.<List<Integer>>result("a"))
                .isEqualTo(IntStream.range(0, 20).boxed().toList());
        assertThat(engine.signal("a", "number", 1)).isFalse();
        assertThat(database.sql("SELECT name FROM weft_signal WHERE payload IS NOT NULL"))
                .containsOnly("other");
        engine.purge("a");
        assertThat(database.sql("SELECT name FROM weft_signal")).isEmpty();
    }

    @Test
    void aSignalRacingATimeoutIsNeverLost() {
        for (int i = 0; i < 16; i++) {
            engine.start("wait", "run " + i, Duration.ofMillis(i % 4));
            Weft.sleep(Duration.ofMillis(i % 7));
            engine.signal("run " + i, "answer", "yes");
        }
        for (int i = 0; i < 16; i++) {
            assertThat(engine.<String>result("run " + i)).endsWith("yes");
        }
    }

    @Test
    void aTransactionCommitsWithItsCheckpointOrNotAtAll() throws Exception {
        flows.failures.set(1);
        engine.start(
                "sql",
                "a",
                List.of(
                        insert("a"),
                        insert("b") + "; throw",
                        insert("c") + "; " + insert("a"),
                        insert("d") + "; commit",
                        insert("e")));
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("after the transactions");
        engine.retry("a");
        assertThat(engine.<List<String>>result("a"))
                .map(outcome -> outcome.split(":", -1)[0])
                .containsExactly("1", "thrown", "refused", "Cannot call commit here", "1");
        assertThat(database.sql("SELECT entry FROM ledger")).containsExactlyInAnyOrder("a", "e");
    }

    @Test
    void everyWayBackToTheConnectionLeadsToItsGuard() throws Exception {
        assertThatThrownBy(() -> transact(connection -> {
                    Statement statement = connection.createStatement();
                    statement.execute(insert("a"));
                    PreparedStatement query = connection.prepareStatement("SELECT entry FROM ledger");
                    ResultSet rows = query.executeQuery();
                    ResultSet tables = connection.getMetaData().getTables(null, null, "ledger", null);
                    assertThat(rows.getStatement()).isSameAs(query);
                    assertThat(List.of(
                                    statement.getConnection(),
                                    statement.unwrap(Statement.class).getConnection(),
                                    rows.unwrap(ResultSet.class).getStatement().getConnection(),
                                    tables.getStatement().getConnection(),
                                    connection.getMetaData().getConnection(),
                                    connection.unwrap(Connection.class)))
                            .containsOnly(connection);
                    Class<?> driver = database.isSqlite() ? SQLiteConnection.class : PgConnection.class;
                    assertThat(connection.isWrapperFor(driver)).isFalse();
                    assertThatThrownBy(() -> connection.unwrap(driver)).hasMessageContaining("Ask for an interface");
                    statement.getConnection().commit();
                }))
                .hasMessageContaining("Cannot call commit here");
        assertThat(database.sql("SELECT entry FROM ledger")).isEmpty();
    }

    @Test
    void sqlThatWouldEndTheTransactionIsRefusedUnsent() throws Exception {
        assertThatThrownBy(() -> transact(connection -> {
                    Statement statement = connection.createStatement();
                    statement.execute(insert("a"));
                    assertThatThrownBy(() -> statement.executeUpdate(insert("b") + "; END"))
                            .hasMessageContaining("Cannot send END here");
                    assertThatThrownBy(() -> statement.addBatch("abort")).hasMessageContaining("Cannot send ABORT");
                    assertThatThrownBy(() -> connection.prepareStatement("ROLLBACK"))
                            .hasMessageContaining("Cannot send ROLLBACK");
                    statement.execute("COMMIT");
                }))
                .hasMessageContaining("IllegalStateException: Cannot send COMMIT here");
        assertThat(database.sql("SELECT entry FROM ledger")).isEmpty();
    }

    @Test
    void aTransactionMayUseSavepoints() throws Exception {
        transact(connection -> {
            Statement statement = connection.createStatement();
            statement.execute(insert("a; COMMIT"));
            statement.execute("SAVEPOINT mine");
            statement.execute(insert("b"));
            statement.execute("ROLLBACK TO mine");
            Savepoint savepoint = connection.setSavepoint();
            statement.execute(insert("c"));
            connection.rollback(savepoint);
        });
        assertThat(database.sql("SELECT entry FROM ledger")).containsExactly("a; COMMIT");
    }

    @Test
    void aStatementIsOfNoUseOnceItsTransactionHasEnded() throws Exception {
        AtomicReference<Statement> kept = new AtomicReference<>();
        transact(connection -> kept.set(connection.createStatement()));
        assertThat(kept.get().isClosed()).isTrue();
        assertThatThrownBy(kept.get()::getConnection).hasMessageContaining("transaction that has ended");
    }

    /** On SQLite an open cursor would pin the engine's connection to the past, where it can no longer write. */
    @ParameterizedTest
    @ValueSource(strings = {"leave open", "leave metadata open"})
    void cursorsThatATransactionLeavesOpenAreClosed(String leak) {
        engine.start("sql", "a", List.of(insert("a") + "; " + insert("b"), leak));
        engine.result("a");
        client().start("unknown", "b", 1);
        assertThat(engine.start("unknown", "c", 1)).isTrue();
    }

    @Test
    void aWorkflowRegisteredWithNoResultHasNoneAfterItResumes() {
        engine.registerDo("ignore", flows::waitFor);
        engine.start("ignore", "a", LONG);
        until("a", Status.WAITING);
        engine.signal("a", "answer", "yes");
        assertThat(engine.<Object>result("a")).isNull();
    }

    @Test
    void checkTriesTheSignalsThatAreYetToBeDelivered() {
        engine.start("unknown", "a", 1);
        engine.signal("a", "fine", 1);
        engine.signal("a", "odd", flows);
        assertThat(engine.check()).isEmpty();
        Engine bare = database.open(Snapshots.builder().build(), Engine.Options.DEFAULT);
        assertThat(bare.check())
                .singleElement()
                .extracting(RunInfo::error)
                .asString()
                .contains("the signal \"odd\"", "no service is named");
    }

    @Test
    void aConstraintThatFailsAtCommitIsThrownIntoTheRun() {
        engine.start(
                "sql",
                "a",
                List.of(
                        "CREATE TABLE child (parent TEXT REFERENCES ledger (entry) DEFERRABLE INITIALLY DEFERRED)",
                        "INSERT INTO child VALUES ('orphan')",
                        insert("a")));
        assertThat(engine.<List<String>>result("a")).endsWith("refused", "1");
    }

    @Test
    void aTransactionWhoseResultCannotBeStoredIsRolledBack() throws Exception {
        engine.start("sql", "a", List.of(insert("a") + "; unstorable"));
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("Cannot save: the value");
        assertThat(database.sql("SELECT entry FROM ledger")).isEmpty();
    }

    @Test
    void aValueThatCannotBeStoredFailsTheRunAtItsLastCheckpoint() {
        flows.failures.set(1);
        engine.start("leak", "a", null);
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("leak at \"use\", value: a java.lang.");
        engine.retry("a");
        assertThat(engine.<Object>result("a")).isNull();
        assertThat(flows.events).containsExactly("fine");
    }

    @Test
    void cancellingRunsCatchAndFinallyWhichMayTakeSteps() {
        engine.start("saga", "a", LONG);
        RunInfo sleeping = until("a", Status.WAITING);
        assertThat(sleeping.place()).isEqualTo("saga: nap");
        assertThat(Duration.between(sleeping.updated(), sleeping.deadline())).isEqualTo(LONG);
        assertThat(engine.cancel("a")).isTrue();
        engine.cancel("a");
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(CancellationException.class);
        assertThat(flows.events).containsExactly("booked", "undone", "finally");
        assertThat(engine.cancel("a")).isFalse();
    }

    @Test
    void cancellingLetsAStepFinishAndStopsTheNext() {
        engine.start("gated", "a", "in");
        until("a", run -> flows.events.size() == 2);
        engine.cancel("a");
        flows.gate.release();
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(CancellationException.class);
        assertThat(flows.events).doesNotContain("third");
    }

    @Test
    void anUnreadableRunIsSetAsideWithItsBytesAndTheRestGoOn() throws Exception {
        engine.close();
        engine = client();
        engine.start("keys", "bad", 1);
        engine.start("keys", "good", 1);
        database.sql("UPDATE weft_run SET state = substr(state, 1, 20) WHERE id = 'bad'");
        flows.registeredOn(engine);
        assertThat(engine.<List<String>>result("good")).hasSize(1);
        until("bad", run -> stored("bad").equals("STUCK"));
        assertThat(engine.list(Set.of(Status.STUCK), "", 9))
                .singleElement()
                .extracting(RunInfo::error)
                .asString()
                .contains("truncated");
        assertThat(database.sql("SELECT length(state) FROM weft_run WHERE id = 'bad'"))
                .containsExactly("20");
        assertThat(engine.purge("bad")).isTrue();
    }

    @Test
    void aRunThatANewBuildCannotLoadShowsAtOnceAndResumesOnOneThatCan() {
        engine.start("collect", "a", 1);
        until("a", Status.WAITING);
        engine.close();
        engine = flows.registeredOn(
                database.open(Snapshots.builder().service("renamed", flows).build(), Engine.Options.DEFAULT));
        until("a", Status.STUCK); // The new worker may hold it for a moment, to look at its wait.
        assertThat(engine.check())
                .singleElement()
                .extracting(RunInfo::error)
                .asString()
                .contains("no service is named \"flows\"");
        engine.signal("a", "number", 7);
        until("a", run -> stored("a").equals("STUCK"));
        if (database.isSqlite()) {
            assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("is stuck");
            engine.close();
        }
        assertThat(worker().<List<Integer>>result("a")).containsExactly(7);
    }

    @Test
    void listsPageAndPurgesSpareWhatIsNotFinished() throws Exception {
        flows.failures.set(1);
        engine.start("leak", "failed", null);
        engine.start("saga", "asleep", LONG);
        engine.start("keys", "done", 0);
        engine.start("unknown", "orphan", 0);
        until("failed", Status.FAILED);
        until("asleep", Status.WAITING);
        until("done", Status.DONE);
        database.sql("UPDATE weft_run SET due = due - 120000 WHERE id = 'orphan'");
        assertThat(engine.list(Set.of(Status.values()), "asleep", 2))
                .map(RunInfo::id)
                .containsExactly("done", "failed");
        assertThat(engine.purge("asleep")).isFalse();
        assertThat(engine.purge(LONG)).isZero();
        assertThat(engine.purge(Duration.ZERO)).isOne();
        assertThat(engine.list()).map(RunInfo::status).containsExactly(Status.WAITING, Status.FAILED, Status.OVERDUE);
    }

    @Test
    void closingEndsTheWaitForAResult() {
        engine.start("saga", "a", LONG);
        var result = Weft.future(() -> engine.<Object>result("a"));
        until("a", Status.WAITING);
        engine.close();
        assertThatThrownBy(result::join).hasRootCauseMessage("The engine is closed");
    }

    @Test
    void aLaterSchemaIsRefused() throws Exception {
        database.sql("UPDATE weft_schema SET version = 99");
        assertThatThrownBy(this::client).isInstanceOf(DatabaseException.class).hasMessageContaining("version 99");
    }

    String stored(String id) {
        try {
            return database.sql("SELECT status FROM weft_run WHERE id = '" + id + "'")
                    .get(0);
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
