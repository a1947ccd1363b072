package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/** What differs between SQLite and PostgreSQL: connections, commits, the clock, and how workers learn of each other. */
public interface Database extends AutoCloseable {
    /** Statements on one connection. */
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    /** Whether workers in other processes may hold runs too. */
    boolean isShared();

    /** SQL for the time. */
    String now();

    /** The time, in milliseconds since 1970. */
    default long time() throws SQLException {
        return read(connection -> Sql.query(connection, "SELECT " + now(), row -> row.getLong(1)))
                .get(0);
    }

    /** SQL for the time, on a connection that is not the engine's. Use it at once. */
    String nowElsewhere();

    /** SQL for when a lease that is taken now lapses. */
    String leaseEnd();

    /** What a subquery adds to lock the rows that it finds, and pass over those that are locked. */
    String skipLocked();

    /** What a query adds to lock the rows that it finds, and wait for those that are locked. */
    String forUpdate();

    /** The version that the tables had when this process opened or upgraded them. */
    int version();

    /** Brings the tables up to date, unless they are. Every write needs this first, and no read does. */
    void upgrade() throws SQLException;

    /**
     * Brings the tables up to date for a write in a caller's transaction. If an upgrade would have to wait for that
     * transaction, it becomes part of it.
     */
    void upgradeFor(Connection callers) throws SQLException;

    <T> T read(Work<T> work) throws SQLException;

    /** Runs queries that may read many rows, without holding up the worker's. */
    <T> T browse(Work<T> work) throws SQLException;

    /** Runs a transaction, and returns once it is on disk. The work may be run again if a first try is rolled back. */
    <T> T write(Work<T> work) throws SQLException;

    /** Runs a transaction that does not wait for the user's pool, and returns once it is on disk. */
    <T> T writeAsWorker(Work<T> work) throws SQLException;

    /** Runs a query of the worker's. On PostgreSQL, its own connection is sure to use an index, and need not wait for the pool. */
    default <T> T readAsWorker(Work<T> query) throws SQLException {
        return isShared() ? writeOne(query) : read(query);
    }

    /** Commits a single statement of the worker's, and returns once it is on disk. */
    <T> T writeOne(Work<T> work) throws SQLException;

    /** Commits a single {@code INSERT}, and returns once it is on disk. */
    <T> T insert(Work<T> work) throws SQLException;

    /** Commits a checkpoint, with any others that are waiting. Empty if its lease has ended, or a later one is written. */
    Optional<Counters> checkpoint(Change change) throws SQLException;

    /**
     * Runs the user's work on this thread, with a {@link GuardedConnection}, and commits it with the checkpoint that it
     * returns, or not at all.
     */
    Optional<Counters> transact(Lease lease, Work<Change> work) throws SQLException;

    /**
     * Whether a failure is an outage or a conflict, which another try may not meet, as opposed to a statement's own fault.
     *
     * @param inBody whether one of the user's statements failed, and not one of the engine's
     */
    boolean isTransient(SQLException failure, boolean inBody);

    /**
     * Makes this process a worker, and keeps alive the leases that are in a live set.
     *
     * @throws IllegalStateException if there may be only one worker, and there is another
     */
    void enlist(Set<Lease> held) throws SQLException;

    /** Runs {@code listener} when another process has hinted. Hints may be lost. */
    void listen(Runnable listener);

    /** Tells other processes that a run has become due, or has ended. */
    void hint();

    @Override
    void close() throws SQLException;
}
