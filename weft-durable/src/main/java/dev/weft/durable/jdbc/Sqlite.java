package dev.weft.durable.jdbc;

import dev.weft.durable.jdbc.CheckpointSql.Column;
import dev.weft.durable.jdbc.CheckpointSql.Kind;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Effects;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Schema;
import dev.weft.durable.store.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteException;

/** One file in WAL mode, synced at every commit. One connection writes, in groups, one reads by key, and one browses. */
public final class Sqlite implements Database {
    private static final Schema.Dialect DIALECT =
            new Schema.Dialect("", "BLOB", "INTEGER PRIMARY KEY AUTOINCREMENT", "", "");
    private static final String NOW = "weft_now()";
    private static final int BUSY_MILLIS = 10_000;
    private static final int BUSY = 5;

    /** Busy, no memory, I/O error, corrupt, full, and locking protocol. */
    private static final Set<Integer> TRANSIENT = Set.of(BUSY, 7, 10, 11, 13, 15);

    /**
     * Read-only and cannot open. The engine's file is open and writable by the time that a body runs, so in a body these
     * concern a file that it has named.
     */
    private static final Set<Integer> INACCESSIBLE = Set.of(8, 14);

    private static final String CHECKPOINT = checkpoint(Kind.PLAIN, CheckpointSql.scheduling("NULL"));

    // SQLite rewrites the index entries of each column that a statement assigns, even if its value stays the same.
    private static final String CHECKPOINT_WHILE_RUNNING = checkpoint(Kind.PLAIN, "");
    private static final String STEP = checkpoint(Kind.STEP, "");

    private final Path path;
    private final SqliteFile file;

    /** The writer, without its cache: a user may close a statement twice, or leave it open. */
    private final Connection forUsers;

    private final Connection writer;
    private final Connection reader;
    private final LongSupplier clock;
    private final ReentrantLock writing = new ReentrantLock(true);
    private final ReentrantLock reading = new ReentrantLock();
    private final ReentrantLock browsing = new ReentrantLock();
    private final GroupCommit<Work<?>, Object> commits =
            new GroupCommit<>(writing, this::writeAll, failure -> !isBusy(failure));
    private volatile int version;

    /** Opened when it is first needed, under {@link #browsing}. */
    private @Nullable Connection browser;

    private Sqlite(Path path, SqliteFile file, int version, LongSupplier clock, Connection writer, Connection reader) {
        this.clock = clock;
        this.path = path;
        this.version = version;
        this.file = file;
        this.forUsers = writer;
        this.writer = StatementCache.around(writer);
        this.reader = StatementCache.around(reader);
    }

    /** It has no {@code FROM}, for which SQLite would fill a temporary table. Numbered parameters stand for the columns. */
    private static String checkpoint(Kind kind, String scheduling) {
        String sql = CheckpointSql.update("", NOW, scheduling) + "RETURNING " + Counters.COLUMNS;
        for (Column column : CheckpointSql.COLUMNS) {
            int number = kind.parameters().indexOf(column) + 1;
            sql = sql.replaceAll("\\bc\\." + column.name() + "\\b", number > 0 ? "?" + number : column.inStep());
        }
        return sql;
    }

    /** Creates the file, its folder and the tables if they are missing. */
    public static Sqlite open(Path path, LongSupplier clock) throws SQLException {
        SqliteFile file = SqliteFile.reserve(path.toAbsolutePath());
        try {
            return open(path.toAbsolutePath(), file, clock);
        } catch (SQLException | RuntimeException | Error e) {
            file.release();
            throw e;
        }
    }

    private static Sqlite open(Path path, SqliteFile file, LongSupplier clock) throws SQLException {
        Connection writer = connect(path, clock);
        try {
            Sql.execute(writer, "BEGIN IMMEDIATE");
            String find = "SELECT 1 FROM sqlite_schema WHERE name = 'weft_schema'";
            int version = Schema.open(writer, !Sql.query(writer, find, row -> 1).isEmpty(), DIALECT);
            Sql.execute(writer, "COMMIT");
            return new Sqlite(path, file, version, clock, writer, connect(path, clock));
        } catch (SQLException e) {
            writer.close();
            throw e;
        }
    }

    private static Connection connect(Path file, LongSupplier clock) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_MILLIS);
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.enableFullSync(true); // Without it, macOS does not flush the drive's cache.
        config.enforceForeignKeys(true);
        Connection connection = connectWhenFree(config, file);
        Function now = new Function() {
            @Override
            protected void xFunc() throws SQLException {
                result(clock.getAsLong());
            }
        };
        // "Deterministic" makes it one reading for each statement, which an index can be searched by.
        Function.create(connection, "weft_now", now, 0, Function.FLAG_DETERMINISTIC);
        return connection;
    }

    /** Putting a new file in WAL mode does not wait for another process that is doing the same, but fails at once. */
    private static Connection connectWhenFree(SQLiteConfig config, Path file) throws SQLException {
        long start = System.nanoTime();
        while (true) {
            try {
                return config.createConnection("jdbc:sqlite:" + file.toUri());
            } catch (SQLException failure) {
                if (!isBusy(failure) || TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > BUSY_MILLIS) {
                    throw failure;
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            }
        }
    }

    private static boolean isBusy(SQLException failure) {
        return (failure.getErrorCode() & 0xFF) == BUSY;
    }

    @Override
    public int version() {
        return version;
    }

    @Override
    public void upgrade() throws SQLException {
        if (version < Schema.LATEST) {
            version = write(this::upgradeTables);
        }
    }

    /** A file has one writer at a time, and the caller's transaction may be it. */
    @Override
    public void upgradeFor(Connection callers) throws SQLException {
        if (version < Schema.LATEST) {
            version = read(Schema::version);
        }
        if (version < Schema.LATEST) {
            Sql.execute(callers, "SAVEPOINT weft_upgrade");
            try {
                // A transaction that begins by reading cannot wait for another writer.
                Sql.execute(callers, "UPDATE weft_schema SET version = version");
                upgradeTables(callers);
            } catch (SQLException failure) {
                rollBack(callers, "ROLLBACK TO weft_upgrade", "RELEASE weft_upgrade");
                throw failure;
            }
            Sql.execute(callers, "RELEASE weft_upgrade");
        }
    }

    /** A worker of this release upgrades before it takes the lock, so whoever holds it on older tables is older. */
    private int upgradeTables(Connection connection) throws SQLException {
        if (Schema.version(connection) < Schema.LATEST) {
            if (!file.tryLock()) {
                throw new SQLException("a worker of an earlier release of Weft is running the workflows of " + path
                        + ". Stop it first, since it cannot use the tables once this release has written to them");
            }
            file.unlock();
        }
        return Schema.upgrade(connection, DIALECT);
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public String now() {
        return NOW;
    }

    @Override
    public String nowElsewhere() {
        return Long.toString(clock.getAsLong());
    }

    @Override
    public String forUpdate() {
        return "";
    }

    @Override
    public String leaseEnd() {
        return "NULL";
    }

    @Override
    public String skipLocked() {
        return "";
    }

    @Override
    public <T> T read(Work<T> work) throws SQLException {
        reading.lock();
        try {
            return work.run(reader);
        } finally {
            reading.unlock();
        }
    }

    @Override
    public <T> T browse(Work<T> work) throws SQLException {
        browsing.lock();
        try {
            if (reader.isClosed()) {
                throw new SQLException("the engine is closed");
            }
            if (browser == null) {
                browser = connect(path, clock);
            }
            return work.run(browser);
        } finally {
            browsing.unlock();
        }
    }

    @Override
    public <T> T writeAsWorker(Work<T> work) throws SQLException {
        return write(work);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> T write(Work<T> work) throws SQLException {
        return (T) commits.submit(work);
    }

    @Override
    public <T> T writeOne(Work<T> work) throws SQLException {
        return write(work);
    }

    @Override
    public <T> T insert(Work<T> work) throws SQLException {
        return write(work);
    }

    private List<Object> writeAll(List<Work<?>> group) throws SQLException {
        return inTransaction(connection -> {
            List<Object> results = new ArrayList<>();
            for (Work<?> work : group) {
                results.add(work.run(connection));
            }
            return results;
        });
    }

    private <T> T inTransaction(Work<T> work) throws SQLException {
        Sql.update(writer, "BEGIN IMMEDIATE");
        try {
            T result = work.run(writer);
            Sql.update(writer, "COMMIT");
            return result;
        } catch (SQLException | RuntimeException | Error failure) {
            rollBack(writer, "ROLLBACK");
            throw failure;
        }
    }

    private static void rollBack(Connection connection, String... statements) {
        try {
            for (String statement : statements) {
                Sql.execute(connection, statement);
            }
        } catch (SQLException ignored) {
            // After some failures, such as a full disk, SQLite has rolled back already.
        }
    }

    @Override
    public Optional<Counters> checkpoint(Change change) throws SQLException {
        return write(connection -> apply(change));
    }

    @Override
    public Optional<Counters> transact(Lease lease, Work<Change> work) throws SQLException {
        writing.lock();
        try {
            return inTransaction(connection -> {
                Sql.execute(connection, "SAVEPOINT weft");
                Change change = RollbackWatch.lend(forUsers, work);
                // This fails if one of the user's statements ended the transaction.
                Sql.execute(connection, "RELEASE weft");
                Optional<Counters> counters = apply(change);
                if (counters.isEmpty()) {
                    Sql.execute(connection, "ROLLBACK");
                    Sql.execute(connection, "BEGIN");
                }
                return counters;
            });
        } finally {
            writing.unlock();
        }
    }

    private Optional<Counters> apply(Change change) throws SQLException {
        Kind kind = Kind.of(change);
        Object[] values = kind.parameters().stream()
                .map(column -> column.value().apply(change))
                .toArray();
        String sql =
                kind == Kind.STEP ? STEP : change.status() == Status.RUNNING ? CHECKPOINT_WHILE_RUNNING : CHECKPOINT;
        Optional<Counters> written =
                Sql.query(writer, sql, Counters::read, values).stream().findFirst();
        if (written.isPresent() && change.consumed() != null) {
            Sql.update(writer, "DELETE FROM weft_signal WHERE sequence = ? AND once IS NULL", change.consumed());
            Sql.update(writer, "UPDATE weft_signal SET payload = NULL WHERE sequence = ?", change.consumed());
        }
        Effects.apply(writer, NOW, List.of(change), List.of(written));
        return written;
    }

    @Override
    public boolean isTransient(SQLException failure, boolean inBody) {
        int code = failure.getErrorCode() & 0xFF;
        return failure instanceof SQLiteException
                && (TRANSIENT.contains(code) || (!inBody && INACCESSIBLE.contains(code)));
    }

    @Override
    public void enlist(Set<Lease> held) throws SQLException {
        writing.lock();
        try {
            if (!file.tryLock()) {
                throw new IllegalStateException("Another engine is running the workflows of " + path
                        + ". A SQLite file has one worker; others may start and signal runs without registering any."
                        + " For several workers, use Engine.postgres");
            }
            // Their leases have lapsed, so they are claimed as those of a dead worker are on PostgreSQL.
            write(connection -> Sql.update(connection, "UPDATE weft_run SET due = updated WHERE status = 'RUNNING'"));
        } finally {
            writing.unlock();
        }
    }

    @Override
    public void listen(Runnable listener) {}

    @Override
    public void hint() {}

    @Override
    public void close() throws SQLException {
        writing.lock();
        reading.lock();
        browsing.lock();
        try {
            try (writer;
                    reader) {
                if (browser != null) {
                    browser.close();
                }
            } finally {
                file.release();
            }
        } finally {
            browsing.unlock();
            reading.unlock();
            writing.unlock();
        }
    }
}
