package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.Blocking;
import dev.weft.Weft;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;
import org.postgresql.ds.PGSimpleDataSource;

@Blocking
class PostgresEngineTest extends EngineContract {
    private static final Engine.Options SHORT_LEASE = new Engine.Options(8, Duration.ofSeconds(2));

    private final AtomicBoolean unreachable = new AtomicBoolean();
    private volatile CountDownLatch silence = new CountDownLatch(0);
    private final AtomicBoolean loseNextCommitReply = new AtomicBoolean();

    @Override
    TestDatabase createDatabase() throws SQLException {
        return TestDatabase.postgres();
    }

    @Test
    void aLongStepKeepsItsLease() {
        engine.close();
        engine = flows.registeredOn(database.open(flows.snapshots, SHORT_LEASE));
        flows.registeredOn(database.open(flows.snapshots, SHORT_LEASE));
        engine.start("gated", "a", "in");
        until("a", run -> flows.events.size() == 2);
        Weft.sleep(SHORT_LEASE.lease().plusMillis(500));
        flows.gate.release();
        engine.result("a");
        assertThat(flows.events).hasSize(3);
    }

    @Test
    void aWorkerThatIsCutOffIsTakenOverAndItsLateWritesAreRefused() throws Exception {
        engine.close();
        try (Engine cutOff = flows.registeredOn(Engine.postgres(faulty(), flows.snapshots, SHORT_LEASE))) {
            cutOff.start("gated", "a", "in");
            flows.events.take();
            String key = flows.events.take();
            unreachable.set(true);
            assertThatThrownBy(() -> cutOff.start("keys", "b", 1)).isInstanceOf(DatabaseException.class);
            engine = worker();
            assertThat(flows.events.take()).isEqualTo(key);
            unreachable.set(false);
            flows.gate.release(2);
            assertThat(engine.<String>result("a")).isEqualTo("in!");
            cutOff.drain();
            assertThat(flows.events).containsExactly("third");
        }
    }

    @Test
    void aTransactionThatLostItsLeaseIsRolledBack() throws Exception {
        engine.start("sql", "a", List.of("CREATE TABLE many (n INT)", "INSERT INTO many VALUES (1); gate"));
        flows.events.take();
        database.sql("UPDATE weft_run SET due = 0");
        worker();
        flows.events.take();
        flows.gate.release(2);
        engine.result("a");
        engine.drain();
        assertThat(database.sql("SELECT n FROM many")).hasSize(1);
    }

    @Test
    void aTransactionWhoseCommitWentUnansweredIsNotAppliedAgain() throws Exception {
        engine.close();
        try (Engine unlucky = flows.registeredOn(Engine.postgres(faulty(), flows.snapshots))) {
            unlucky.start("sql", "a", List.of("gate; " + insert("a")));
            flows.events.take();
            loseNextCommitReply.set(true);
            flows.gate.release(2);
            assertThat(unlucky.<List<String>>result("a")).containsExactly("1");
            assertThat(loseNextCommitReply).isFalse();
            assertThat(flows.events).isEmpty();
        }
    }

    @Test
    void aPoolWithOtherDefaultsWorks() {
        engine.close();
        HikariDataSource pool = database.pool();
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");
        try (Engine strict = flows.registeredOn(Engine.postgres(pool, flows.snapshots))) {
            strict.start("sql", "a", List.of("gate; " + insert("a")));
            strict.start("collect", "b", 1);
            strict.signal("b", "number", 1);
            flows.gate.release(9);
            assertThat(strict.<List<String>>result("a")).containsExactly("1");
            assertThat(strict.<List<Integer>>result("b")).containsExactly(1);
        }
    }

    /** Above READ COMMITTED, a write to the run's row since the transaction began would fail its checkpoint. */
    @Test
    void aStrictTransactionIsNotUndoneByRenewalsOfItsLease() throws Exception {
        engine.close();
        HikariDataSource pool = database.pool();
        pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        try (Engine strict = flows.registeredOn(Engine.postgres(pool, flows.snapshots, SHORT_LEASE))) {
            strict.start("sql", "a", List.of("SELECT pg_sleep(1); gate"));
            flows.events.take();
            var drained = beginDraining(strict);
            flows.gate.release();
            drained.get();
        }
        assertThat(client().describe("a")).startsWith("Run, committed");
    }

    /** The checkpoint would then fail at every try, in a way that asks for another. */
    @ParameterizedTest
    @ValueSource(strings = {"ISOLATION LEVEL REPEATABLE READ", "READ ONLY"})
    void aBodyCannotChangeTheModeOfItsTransaction(String mode) {
        assertThatThrownBy(() -> transact(connection -> {
                    connection.createStatement().execute("SET TRANSACTION " + mode + "; SELECT 1");
                    database.sql("UPDATE weft_run SET due = due + 1"); // As a renewal does.
                }))
                .hasMessageContaining("Cannot change the transaction's mode");
    }

    /** HikariCP closes the connection after 0A000, and the others are in classes whose other states are outages. */
    @ParameterizedTest
    @ValueSource(strings = {"0A000", "53400", "58P01", "58P02", "40002"})
    void aPermanentErrorIsThrownAtTheCall(String state) {
        engine.start("sql", "a", List.of(raise(state), insert("a")));
        assertThat(engine.<List<String>>result("a")).containsExactly("refused", "1");
    }

    @Test
    void aBodyThatGoesOnAfterThePoolClosedItsConnectionIsToldWhy() {
        assertThatThrownBy(() -> transact(connection -> {
                    assertThatThrownBy(() -> connection.createStatement().execute(raise("0A000")))
                            .isInstanceOf(SQLException.class);
                    connection.createStatement().execute("SELECT 1");
                }))
                .hasMessageContaining("ERROR: raised");
    }

    @ParameterizedTest
    @ValueSource(strings = {"53100", "53200", "53300", "58030"})
    void anOutageIsTriedAgain(String state) {
        engine.start("sql", "a", List.of(raise(state)));
        RunInfo run = until("a", each -> each.error() != null || each.status() == RunInfo.Status.DONE);
        assertThat(run.error()).contains("ERROR: raised");
        assertThat(run.status()).isIn(RunInfo.Status.READY, RunInfo.Status.RUNNING);
    }

    private static String raise(String state) {
        return "DO $$ BEGIN RAISE 'raised' USING ERRCODE = '" + state + "';END $$";
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "LOCAL search_path = other",
                "search_path = other",
                "LOCAL ROLE pg_monitor",
                "LOCAL SESSION AUTHORIZATION pg_monitor"
            })
    void aBodysSettingsReachNeitherItsCheckpointNorThePool(String setting) throws Exception {
        engine.start("sql", "a", List.of(insert("a") + "; SET " + setting, insert("b")));
        assertThat(engine.<List<String>>result("a")).containsExactly("0", "1");
        assertThat(database.sql("SELECT entry FROM ledger")).containsExactly("a", "b");
    }

    @Test
    void theDriverRefusesABodyAnotherIsolationLevel() {
        assertThatThrownBy(() ->
                        transact(connection -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE)))
                .hasMessageContaining("in the middle of a transaction");
    }

    @Test
    void arraysAndTheDriversInterfacesWorkBehindTheGuard() throws Exception {
        transact(connection -> {
            PreparedStatement query = connection.prepareStatement("SELECT ?::text[]");
            query.setArray(1, connection.createArrayOf("text", new String[] {"a"}));
            ResultSet rows = query.executeQuery();
            assertThat(rows.next()).isTrue();
            Array array = (Array) rows.getObject(1);
            assertThat((String[]) array.getArray()).containsExactly("a");
            assertThat(array.getResultSet().getStatement().getConnection()).isSameAs(connection);
            assertThatThrownBy(connection.unwrap(BaseConnection.class)::commit).hasMessageContaining("Cannot call");
            connection.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY ledger FROM STDIN", new StringReader("b"));
        });
        assertThat(database.sql("SELECT entry FROM ledger")).containsExactly("b");
    }

    @Test
    void closingDoesNotWaitForADatabaseThatIsSilent() throws Exception {
        engine.close();
        Engine cutOff = flows.registeredOn(Engine.postgres(faulty(), flows.snapshots, SHORT_LEASE));
        cutOff.start("gated", "a", "in");
        flows.events.take();
        flows.events.take();
        silence = new CountDownLatch(1);
        try {
            cutOff.close();
            flows.gate.release(2);
            assertThat(worker().<String>result("a")).isEqualTo("in!");
        } finally {
            silence.countDown();
        }
    }

    /** A run whose error could not be written would wait for ever. */
    @Test
    void aDatabaseThatCannotHoldAllTextIsRefused() throws Exception {
        PGSimpleDataSource latin = new PGSimpleDataSource();
        latin.setUrl(database.url);
        latin.setDatabaseName("latin_" + System.nanoTime());
        database.sql("CREATE DATABASE " + latin.getDatabaseName() + " ENCODING LATIN1 LOCALE 'C' TEMPLATE template0");
        try {
            assertThatThrownBy(() -> Engine.postgres(latin)).hasMessageContainingAll("LATIN1", "UTF8");
        } finally {
            database.sql("DROP DATABASE " + latin.getDatabaseName());
        }
    }

    /** A pool whose connections fail on demand. */
    private DataSource faulty() {
        return intercept(DataSource.class, database.pool());
    }

    private <T> T intercept(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    silence.await();
                    if (unreachable.get() && !method.getName().equals("close")) {
                        throw new SQLException("unreachable", "08001");
                    }
                    try {
                        Object result = method.invoke(target, arguments);
                        if (method.getName().equals("commit") && loseNextCommitReply.getAndSet(false)) {
                            throw new SQLException("no reply", "08006");
                        }
                        return result instanceof Connection connection && type == DataSource.class
                                ? intercept(Connection.class, connection)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
