package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One worker's claims on runs. The column {@code due} is when a run may next be claimed: at once if it is ready, at the
 * end of its wait, or, if it is running, when its lease lapses. So one query both schedules and takes over.
 */
public final class Leases {
    /** A stuck run remembers this many of the workers that could not load it. */
    private static final int REFUSALS = 100;

    private static final String HOLDS = " WHERE id = ? AND epoch = ? AND status = 'RUNNING'";

    private final Database database;
    private final String now;
    private final String worker = UUID.randomUUID().toString().substring(0, 8) + " ";

    public Leases(Database database) {
        this.database = database;
        this.now = database.now();
    }

    /** Claims runs that are due, the longest overdue first. */
    public List<Claim> claim(Collection<String> workflows, int limit) throws SQLException {
        return claim("due <= " + now + " AND workflow IN " + Sql.marks(workflows) + " ORDER BY due", workflows, limit);
    }

    /** Claims stuck runs that this worker has not tried. */
    public List<Claim> claimStuck(Collection<String> workflows, int limit) throws SQLException {
        String condition = "status = 'STUCK' AND workflow IN " + Sql.marks(workflows) + " AND refused_by NOT LIKE ?";
        return claim(condition, workflows, "%" + worker + "%", limit);
    }

    private List<Claim> claim(String condition, Object... values) throws SQLException {
        // Materialized, or the planner could run the search once for each row and exceed the limit.
        String sql = "WITH found AS MATERIALIZED (SELECT id FROM weft_run WHERE " + condition + " LIMIT ?"
                + database.skipLocked() + ") UPDATE weft_run SET status = 'RUNNING', epoch = epoch + 1, due = "
                + database.leaseEnd() + " WHERE id IN (SELECT id FROM found) RETURNING id, epoch, workflow, nonce,"
                + " state, place, sequence, attempts, cancels_seen, signals, cancels, deadline, " + now + " AS now";
        return database.writeOne(connection -> Sql.query(connection, sql, Leases::claimOf, values));
    }

    private static Claim claimOf(ResultSet row) throws SQLException {
        return new Claim(
                new Lease(row.getString("id"), row.getLong("epoch")),
                row.getString("workflow"),
                row.getString("nonce"),
                Objects.requireNonNullElse(row.getBytes("state"), new byte[0]),
                new Progress(
                        row.getString("place"),
                        row.getLong("sequence"),
                        row.getInt("attempts"),
                        row.getLong("cancels_seen")),
                new Counters(row.getLong("signals"), row.getLong("cancels")),
                Sql.nullableLong(row, "deadline"),
                row.getLong("now"));
    }

    public boolean hasRefused(Summary run) {
        return run.refusedBy().contains(worker);
    }

    /** The milliseconds until a run is next due. */
    public Optional<Long> nextDue(Collection<String> workflows) throws SQLException {
        String sql = "SELECT due - " + now + " FROM weft_run WHERE due IS NOT NULL AND workflow IN "
                + Sql.marks(workflows) + " ORDER BY due LIMIT 1";
        Database.Work<List<Long>> query = connection -> Sql.query(connection, sql, row -> row.getLong(1), workflows);
        // On PostgreSQL, the worker's own connection is the one that is sure to use the index.
        return (database.isShared() ? database.writeOne(query) : database.read(query))
                .stream().findFirst();
    }

    /** Empty if the lease has ended. */
    public Optional<Counters> counters(Lease lease) throws SQLException {
        String sql = "SELECT signals, cancels FROM weft_run" + HOLDS;
        Sql.Reader<Counters> reader = row -> new Counters(row.getLong(1), row.getLong(2));
        return database.read(connection -> Sql.query(connection, sql, reader, lease.id(), lease.epoch())).stream()
                .findFirst();
    }

    /** The oldest signal of a name that was sent before a time, other than one that has been taken. */
    public Optional<Signal> oldestSignal(String id, String name, @Nullable Long before, @Nullable Long taken)
            throws SQLException {
        String sql =
                "SELECT sequence, name, payload FROM weft_signal WHERE run = ? AND name = ? AND payload IS NOT NULL"
                        + " AND sent < ? AND sequence <> ? ORDER BY sequence LIMIT 1";
        long limit = before == null ? Long.MAX_VALUE : before;
        return database
                .read(connection ->
                        Sql.query(connection, sql, Runs::signalOf, id, name, limit, taken == null ? -1 : taken))
                .stream()
                .findFirst();
    }

    /**
     * Ends a lease and leaves the last checkpoint as it is. Returns false if the lease had ended already.
     *
     * @param delay for a run that is to be {@code READY}, how soon
     */
    public boolean abandon(Lease lease, Status status, long delay, @Nullable String error) throws SQLException {
        String sql = "UPDATE weft_run SET status = ?, error = ?, updated = " + now + ", due = "
                + (status == Status.READY ? now + " + " + delay : "NULL")
                + ", refused_by = substr(? || refused_by, 1, " + REFUSALS * worker.length() + ")" + HOLDS;
        String refusal = status == Status.STUCK ? worker : "";
        return database.writeOne(
                        connection -> Sql.update(connection, sql, status, error, refusal, lease.id(), lease.epoch()))
                > 0;
    }
}
