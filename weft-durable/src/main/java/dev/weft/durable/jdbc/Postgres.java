package dev.weft.durable.jdbc;

import dev.weft.durable.jdbc.PostgresCheckpoints.Preamble;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Schema;
import dev.weft.durable.store.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import javax.sql.DataSource;

/**
 * Any number of workers on one PostgreSQL schema. Two rules keep a frozen or slow worker from holding up the others:
 *
 * <ul>
 *   <li>a write is one statement, or else a transaction that the server ends if it idles for as long as a lease;
 *   <li>only a worker's checkpoints wait for more than one run's row, and those rows are its own. News for other
 *       runs goes through {@link dev.weft.durable.store.Notices}.
 * </ul>
 */
public final class Postgres implements Database {
    static final String NOW = "(date_part('epoch', statement_timestamp()) * 1000)::bigint";

    // Spare room in each page lets a checkpoint replace its row without touching an index. Left to itself,
    // the server would compress a row of over 2 KB at each checkpoint.
    private static final Schema.Dialect DIALECT = new Schema.Dialect(
            "COLLATE \"C\"",
            "BYTEA",
            "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
            "WITH (fillfactor = 70)",
            "ALTER TABLE weft_run SET (toast_tuple_target = 4000)");

    /**
     * The prefixes of the states for a lost connection, a conflict, a lack of disk, memory or connections, a shutdown, an
     * I/O error, idling too long, and a standby. Their neighbours 40002 (a constraint), 53400 (a configured limit) and 58P
     * (a file that a statement names) are the statement's own fault.
     */
    private static final List<String> TRANSIENT = List.of(
            "08", "40000", "40001", "40003", "40P01", "530", "531", "532", "533", "57P", "580", "25P03", "25006");

    private static final String DEADLOCK = "40P01";
    private static final int DEADLOCK_ATTEMPTS = 3;
    private static final long SCHEMA_LOCK = 0x7765_6674;
    private static final String LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(" + SCHEMA_LOCK + ")";
    private static final String OWN_LOCKS = "SELECT 1 FROM pg_locks WHERE pid = pg_backend_pid()"
            + " AND relation IN ('weft_run'::regclass, 'weft_signal'::regclass)";

    private final DataSource source;
    private final long leaseMillis;
    private final PostgresCheckpoints checkpoints;
    private final DedicatedConnection writer;
    private final Heartbeat heartbeat;
    private final ReentrantLock writing = new ReentrantLock(true);
    private final GroupCommit<Change, Optional<Counters>> commits;
    private volatile int version;

    private Postgres(DataSource source, long leaseMillis) {
        this.source = source;
        this.leaseMillis = leaseMillis;
        this.writer = new DedicatedConnection(source, leaseMillis);
        this.heartbeat = new Heartbeat(new DedicatedConnection(source, leaseMillis), leaseMillis);
        this.checkpoints = new PostgresCheckpoints(leaseMillis);
        this.commits = new GroupCommit<>(writing, this::writeAll, failure -> !isTransient(failure, false));
    }

    private List<Optional<Counters>> writeAll(List<Change> group) throws SQLException {
        Work<List<Optional<Counters>>> work = connection -> checkpoints.write(connection, Preamble.NONE, group);
        return group.stream().allMatch(change -> change.effects().isEmpty()) ? writer.use(work) : writer.transact(work);
    }

    /** Creates the tables, in the connections' current schema, if they are missing. */
    public static Postgres open(DataSource source, long leaseMillis) throws SQLException {
        Postgres database = new Postgres(source, leaseMillis);
        database.version = database.write(connection -> {
            String encoding = Sql.query(connection, "SHOW server_encoding", row -> row.getString(1))
                    .get(0);
            if (!encoding.equals("UTF8") && !encoding.equals("SQL_ASCII")) {
                throw new SQLException("its encoding is " + encoding + ", and the engine needs UTF8");
            }
            Sql.execute(connection, LOCK_SCHEMA);
            String find = "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'weft_schema'";
            return Schema.open(
                    connection, !Sql.query(connection, find, row -> 1).isEmpty(), DIALECT);
        });
        return database;
    }

    @Override
    public int version() {
        return version;
    }

    @Override
    public void upgrade() throws SQLException {
        if (version < Schema.LATEST) {
            version = write(Postgres::upgradeTables);
        }
    }

    /** An upgrade on another connection would wait for the caller's transaction, if that has read the tables. */
    @Override
    public void upgradeFor(Connection callers) throws SQLException {
        if (version < Schema.LATEST) {
            version = read(Schema::version);
        }
        if (version < Schema.LATEST && !Sql.query(callers, OWN_LOCKS, row -> 1).isEmpty()) {
            upgradeTables(callers);
        } else {
            upgrade();
        }
    }

    private static int upgradeTables(Connection connection) throws SQLException {
        Sql.execute(connection, LOCK_SCHEMA);
        return Schema.upgrade(connection, DIALECT);
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public String now() {
        return NOW;
    }

    @Override
    public String nowElsewhere() {
        return NOW;
    }

    @Override
    public String leaseEnd() {
        return NOW + " + " + leaseMillis;
    }

    @Override
    public String skipLocked() {
        return forUpdate() + " SKIP LOCKED";
    }

    /** This lock does not conflict with the one that a foreign key takes, which a caller's transaction may hold for long. */
    @Override
    public String forUpdate() {
        return " FOR NO KEY UPDATE";
    }

    @Override
    public <T> T browse(Work<T> work) throws SQLException {
        return read(work);
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(true);
            connection.setNetworkTimeout(Runnable::run, DedicatedConnection.timeout(leaseMillis));
            return work.run(connection);
        }
    }

    @Override
    public <T> T write(Work<T> work) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return inTransaction(connection -> {
                    connection.setNetworkTimeout(Runnable::run, DedicatedConnection.timeout(leaseMillis));
                    Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + limitIdling());
                    return work.run(connection);
                });
            } catch (SQLException failure) {
                // Purging a parent writes to its children, which a worker may be writing in another order.
                if (!DEADLOCK.equals(failure.getSQLState()) || attempt == DEADLOCK_ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    @Override
    public <T> T writeAsWorker(Work<T> work) throws SQLException {
        writing.lock();
        try {
            return writer.transact(work);
        } finally {
            writing.unlock();
        }
    }

    @Override
    public <T> T writeOne(Work<T> work) throws SQLException {
        writing.lock();
        try {
            return writer.use(work);
        } finally {
            writing.unlock();
        }
    }

    @Override
    public <T> T insert(Work<T> work) throws SQLException {
        try {
            return read(work);
        } catch (SQLException failure) {
            if (!"40001".equals(failure.getSQLState())) {
                throw failure;
            }
            return write(work); // The pool's isolation level took a race for the same id as a conflict.
        }
    }

    @Override
    public Optional<Counters> checkpoint(Change change) throws SQLException {
        return commits.submit(change);
    }

    @Override
    public Optional<Counters> transact(Lease lease, Work<Change> work) throws SQLException {
        return inTransaction(connection -> {
            PostgresSession session = new PostgresSession(connection, limitIdling());
            if (!session.isReadCommitted()) {
                // Any renewal or signal from here on would fail the checkpoint, so a long body could never commit.
                String lock = "SELECT 1 FROM weft_run WHERE id = ? AND lease_epoch = ? FOR NO KEY UPDATE";
                Sql.query(connection, lock, row -> 1, lease.id(), lease.epoch());
            }
            Change change = lend(connection, session, work);
            Optional<Counters> counters = checkpoints
                    .write(connection, session.restore(), List.of(change))
                    .get(0);
            if (counters.isEmpty()) {
                connection.rollback();
            }
            return counters;
        });
    }

    /** If the connection was lost, that is the outcome, whatever the body made of it. */
    private Change lend(Connection connection, PostgresSession session, Work<Change> work) throws SQLException {
        try {
            return GuardedConnection.lend(connection, TransactionControl.POSTGRES, session, work);
        } catch (RuntimeException thrown) {
            SQLException fatal = session.fatalFailure();
            if (fatal != null && isTransient(fatal, false)) {
                throw fatal;
            }
            throw thrown;
        }
    }

    private String limitIdling() {
        return "SET LOCAL idle_in_transaction_session_timeout = " + leaseMillis;
    }

    private <T> T inTransaction(Work<T> work) throws SQLException {
        try (Connection connection = source.getConnection()) {
            connection.setAutoCommit(false);
            try {
                T result = work.run(connection);
                connection.commit();
                return result;
            } catch (SQLException | RuntimeException | Error failure) {
                try {
                    connection.rollback();
                } catch (SQLException closed) {
                    // The server rolls back when a connection closes, and the first failure says why this one did.
                }
                throw failure;
            }
        }
    }

    /** A failure with no state comes from the pool, or else was made up by the body. */
    @Override
    public boolean isTransient(SQLException failure, boolean inBody) {
        String state = failure.getSQLState();
        return state == null ? !inBody : TRANSIENT.stream().anyMatch(state::startsWith);
    }

    @Override
    public void enlist(Set<Lease> held) {
        heartbeat.renew(held);
    }

    @Override
    public void listen(Runnable listener) {
        heartbeat.listen(listener);
    }

    @Override
    public void hint() {
        heartbeat.hint();
    }

    @Override
    public void close() {
        heartbeat.close();
        writing.lock();
        try {
            writer.close();
        } finally {
            writing.unlock();
        }
    }
}
