package dev.weft.durable.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.durable.RunEvent;
import dev.weft.durable.TestDatabase;
import dev.weft.durable.jdbc.Postgres;
import dev.weft.durable.jdbc.Sqlite;
import dev.weft.durable.store.Leases.Exit;
import dev.weft.durable.store.Leases.Queue;
import dev.weft.durable.store.Leases.Take;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.BusyHandler;

/** The interleavings that an engine meets only by chance, one statement at a time. */
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"SQLite", "PostgreSQL"})
class StoreTest {
    private static final List<String> FLOWS = List.of("flow");
    private static final List<Take> STUCK = List.of(new Take("flow", Queue.STUCK, 9));
    private static final byte[] BYTES = {1};

    private final boolean sqlite;
    private TestDatabase server;
    private Database database;
    private Runs runs;
    private Signals signals;
    private Leases leases;
    private Claim claim;

    StoreTest(String kind) {
        sqlite = kind.equals("SQLite");
    }

    @BeforeEach
    void claimARun(@TempDir Path folder) throws SQLException {
        server = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres();
        database =
                sqlite ? Sqlite.open(server.file(), System::currentTimeMillis) : Postgres.open(server.pool(), 60_000);
        runs = new Runs(database);
        signals = new Signals(database);
        leases = new Leases(database);
        runs.start(new NewRun("a", "flow", BYTES, 0));
        claim = claim(leases, 9).get(0);
    }

    @AfterEach
    void close() throws Exception {
        if (server != null) {
            database.close();
            server.close();
        }
    }

    private static List<Claim> claim(Leases worker, int limit) throws SQLException {
        return worker.claim(List.of(new Take("flow", Queue.NEW, limit), new Take("flow", Queue.BEGUN, limit)));
    }

    private boolean write(Status status, Wake wake, Long consumed) throws SQLException {
        return database.checkpoint(new Change(
                        claim.lease(),
                        1,
                        status,
                        null,
                        new Progress("", 1, 0, 0),
                        wake,
                        consumed,
                        null,
                        "",
                        Effects.NONE))
                .isPresent();
    }

    @Test
    void aSignalBetweenTheLookAndTheCheckpointWakesTheRun() throws SQLException {
        assertThat(signals.oldest("a", "go", "type", null, null)).isEmpty();
        signals.send("a", "go", BYTES, null);
        write(Status.WAITING, new Wake(null, null, "go", claim.counters().signals(), null), null);
        assertThat(claim(leases, 9)).hasSize(1);
    }

    @Test
    void soDoesACancellation() throws SQLException {
        new Interventions(database, logged -> {}).cancel("a");
        write(Status.WAITING, new Wake(null, 60_000L, null, 0, null), null);
        assertThat(claim(leases, 9)).hasSize(1);
    }

    @Test
    void aSignalDoesNotEndASleep() throws SQLException {
        write(Status.WAITING, new Wake(null, 60_000L, null, 0, null), null);
        signals.send("a", "stop", BYTES, null);
        assertThat(claim(leases, 9)).isEmpty();
        assertThat(leases.survey(FLOWS, 9).stream()
                        .mapToLong(Leases.Supply::next)
                        .min()
                        .orElseThrow())
                .isBetween(1L, 60_000L);
    }

    @Test
    void aStaleLeaseWritesNothingAndConsumesNoSignal() throws SQLException {
        signals.send("a", "go", BYTES, null);
        long signal =
                signals.oldest("a", "go", "type", null, null).orElseThrow().sequence();
        server.sql("UPDATE weft_run SET due = 0");
        assertThat(claim(new Leases(database), 9)).hasSize(1);
        assertThat(write(Status.DONE, Wake.NONE, signal)).isFalse();
        assertThat(leases.abandon(claim.lease(), new Exit(Status.FAILED, 0, "late", "", false)))
                .isFalse();
        assertThat(database.transact(claim.lease(), connection -> {
                    Sql.execute(connection, "DELETE FROM weft_signal");
                    return new Change(
                            claim.lease(),
                            1,
                            Status.RUNNING,
                            BYTES,
                            claim.progress(),
                            Wake.NONE,
                            null,
                            null,
                            "",
                            Effects.NONE);
                }))
                .isEmpty();
        assertThat(signals.oldest("a", "go", "type", null, null)).isPresent();
        assertThat(runs.find("a").orElseThrow().status()).isEqualTo(Status.RUNNING);
    }

    @Test
    void aLapsedLeaseEndsWhenItsPlaceUnderALimitGoesToAnotherRun() throws SQLException {
        Quotas quotas = new Quotas(database, leases);
        quotas.set("flow", new Quotas.Quota(1, Integer.MAX_VALUE, 0));
        runs.start(new NewRun("b", "flow", BYTES, 0));
        List<Take> fresh = List.of(new Take("flow", Queue.NEW, 9));
        List<Take> begun = List.of(new Take("flow", Queue.BEGUN, 9));
        assertThat(quotas.claim("flow", fresh)).isEmpty();
        server.sql("UPDATE weft_run SET due = 0");
        Claim other = quotas.claim("flow", fresh).get(0);
        assertThat(write(Status.RUNNING, Wake.NONE, null)).isFalse();
        assertThat(quotas.claim("flow", begun)).isEmpty();
        leases.abandon(other.lease(), new Exit(Status.FAILED, 0, "why", "", false));
        assertThat(quotas.claim("flow", begun)).singleElement().matches(Claim::takenOver);
    }

    @Test
    void aSignalInACallersTransactionWaitsForSqlitesWriter() throws SQLException {
        assumeTrue(sqlite);
        try (Connection writer = DriverManager.getConnection(server.url);
                Connection caller = DriverManager.getConnection(server.url)) {
            writer.setAutoCommit(false);
            Sql.execute(writer, "UPDATE weft_run SET updated = updated + 1");
            BusyHandler.setHandler(caller, new BusyHandler() {
                @Override
                protected int callback(int calls) throws SQLException {
                    writer.commit();
                    return 1;
                }
            });
            caller.setAutoCommit(false);
            assertThat(signals.send(caller, "a", "go", BYTES, null)).isEqualTo(Signals.Delivery.STORED);
            caller.commit();
        }
        assertThat(signals.oldest("a", "go", "type", null, null)).isPresent();
    }

    @Test
    void aSignalThatWaitsForItsKeyLeavesTheRunUnlocked() throws Exception {
        assumeFalse(sqlite);
        write(Status.WAITING, new Wake(null, null, "go", 0, null), null);
        FutureTask<Signals.Delivery> second = new FutureTask<>(() -> signals.send("a", "go", BYTES, "key"));
        try (Connection caller = DriverManager.getConnection(server.url)) {
            caller.setAutoCommit(false);
            signals.send(caller, "a", "go", BYTES, "key");
            new Thread(second).start();
            String blocked =
                    "SELECT 1 FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))";
            while (Sql.query(caller, blocked, row -> 1).isEmpty()) {
                assertThat(second).isNotDone();
            }
            assertThat(server.sql("SELECT id FROM weft_run" + database.skipLocked()))
                    .containsExactly("a");
            caller.rollback();
        }
        assertThat(second.get()).isEqualTo(Signals.Delivery.STORED);
        assertThat(claim(leases, 9)).hasSize(1);
    }

    @Test
    void aLeaseOnAPurgedRunIsNoneOnItsNamesake() throws SQLException {
        write(Status.DONE, Wake.NONE, null);
        new Purges(database).purge("a");
        runs.start(new NewRun("a", "flow", BYTES, 0));
        claim(leases, 9);
        assertThat(write(Status.DONE, Wake.NONE, null)).isFalse();
    }

    @Test
    void aCheckpointThatIsSentTwiceDoesNotUndoAWakeUp() throws SQLException {
        Wake wake = new Wake(null, null, "go", 0, null);
        assertThat(write(Status.WAITING, wake, null)).isTrue();
        signals.send("a", "go", BYTES, null);
        assertThat(write(Status.WAITING, wake, null)).isFalse();
        assertThat(claim(leases, 9)).hasSize(1);
    }

    @Test
    void aCheckpointThatArrivesLateDoesNotReplaceALaterOne() throws SQLException {
        Change first = numbered(1, 1);
        assertThat(database.checkpoint(first)).isPresent();
        assertThat(database.checkpoint(first))
                .as("sent again, for want of an answer")
                .isPresent();
        assertThat(database.transact(claim.lease(), connection -> numbered(2, 2)))
                .isPresent();
        assertThat(database.checkpoint(first)).isEmpty();
        assertThat(runs.find("a").orElseThrow().state()).containsExactly(2);
        assertThat(new History(database).of("a", 0)).map(RunEvent::detail).containsExactly("", "write 1", "write 2");
    }

    private Change numbered(long number, int state) {
        return new Change(
                claim.lease(),
                number,
                Status.RUNNING,
                new byte[] {(byte) state},
                claim.progress(),
                Wake.NONE,
                null,
                null,
                History.encode(List.of(History.event(number, RunEvent.Kind.STEP, "write " + number))),
                Effects.NONE);
    }

    @Test
    void eachWorkerTriesAStuckRunOnce() throws SQLException {
        leases.abandon(claim.lease(), new Exit(Status.STUCK, 0, "why", "", false));
        Leases other = new Leases(database);
        other.abandon(other.claim(STUCK).get(0).lease(), new Exit(Status.STUCK, 0, "why", "", false));
        assertThat(leases.claim(STUCK)).isEmpty();
        assertThat(other.claim(STUCK)).isEmpty();
        assertThat(claim(leases, 9)).isEmpty();
        assertThat(new Leases(database).claim(STUCK)).hasSize(1);
    }

    @Test
    void moreStatementsThanAreKeptPreparedAllWork() throws SQLException {
        for (int round = 0; round < 100; round++) {
            List<String> gone = Collections.nCopies(1 + round % 50, "gone");
            assertThat(runs.settled(gone)).isEqualTo(gone);
            assertThat(runs.find("a")).isPresent();
        }
    }

    @Test
    void aClaimKeepsToItsLimitAndItsWorkflows() throws SQLException {
        for (String id : List.of("b", "c", "d")) {
            runs.start(new NewRun(id, "flow", BYTES, 0));
        }
        assertThat(leases.claim(List.of(new Take("other", Queue.NEW, 9)))).isEmpty();
        assertThat(claim(leases, 2)).hasSize(2);
        assertThat(claim(leases, 2)).hasSize(1);
    }
}
