package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Deaths;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One worker's claims on runs. The column {@code due} is when a run may next be claimed: at once if it is ready, at the
 * end of its wait, or, if it is running, when its lease lapses. So one query both schedules and takes over.
 */
public final class Leases {
    /** A stuck run remembers this many of the workers that could not load it. */
    private static final int REFUSALS = 100;

    private static final String HOLDS = " WHERE id = ? AND lease_epoch = ? AND status = 'RUNNING'";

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
        String condition = "status = 'STUCK' AND workflow IN " + Sql.marks(workflows) + " AND stuck_on NOT LIKE ?";
        return claim(condition, workflows, "%" + worker + "%", limit);
    }

    private List<Claim> claim(String condition, Object... values) throws SQLException {
        // Materialized, or the planner could run the search once for each row and exceed the limit.
        String sql = "WITH found AS MATERIALIZED (SELECT id FROM weft_run WHERE " + condition + " LIMIT ?"
                + database.skipLocked() + ") UPDATE weft_run SET status = 'RUNNING', lease_epoch = lease_epoch + 1,"
                + " lease_writes = 0, lapses = lapses + CAST(status = 'RUNNING' AS INTEGER), crashes = crashes + alone,"
                + " alone = 0, due = " + database.leaseEnd() + " WHERE id IN (SELECT id FROM found)"
                + " RETURNING id, lease_epoch, workflow, nonce, state, place, sequence, attempts, cancels_seen,"
                + " signals_sent, cancels, lapses, crashes, deadline, updated, " + now + " AS now";
        return database.writeOne(connection -> Sql.query(connection, sql, Leases::claimOf, values));
    }

    private static Claim claimOf(ResultSet row) throws SQLException {
        return new Claim(
                new Lease(row.getString("id"), row.getLong("lease_epoch")),
                row.getString("workflow"),
                row.getString("nonce"),
                Objects.requireNonNullElse(row.getBytes("state"), new byte[0]),
                new Progress(
                        row.getString("place"),
                        row.getLong("sequence"),
                        row.getInt("attempts"),
                        row.getLong("cancels_seen")),
                new Counters(row.getLong("signals_sent"), row.getLong("cancels")),
                new Deaths(row.getInt("lapses"), row.getInt("crashes")),
                Sql.nullableLong(row, "deadline"),
                row.getLong("updated"),
                row.getLong("now"));
    }

    public boolean hasRefused(Summary run) {
        return run.stuckOn().contains(worker);
    }

    /** The milliseconds until a run is next due. */
    public Optional<Long> nextDue(Collection<String> workflows) throws SQLException {
        String sql = "SELECT due - " + now + " FROM weft_run WHERE due IS NOT NULL AND workflow IN "
                + Sql.marks(workflows) + " ORDER BY due LIMIT 1";
        return readAsWorker(connection -> Sql.query(connection, sql, row -> row.getLong(1), workflows)).stream()
                .findFirst();
    }

    /** Empty if the lease has ended. */
    public Optional<Counters> counters(Lease lease) throws SQLException {
        String sql = "SELECT signals_sent, cancels FROM weft_run" + HOLDS;
        Sql.Reader<Counters> reader = row -> new Counters(row.getLong(1), row.getLong(2));
        return database.read(connection -> Sql.query(connection, sql, reader, lease.id(), lease.epoch())).stream()
                .findFirst();
    }

    /** Those of the leases that have ended, because their runs were terminated or taken over. */
    public Set<Lease> ended(Collection<Lease> leases) throws SQLException {
        Set<Lease> ended = new HashSet<>(leases);
        for (List<String> ids : Sql.pages(ended.stream().map(Lease::id).toList())) {
            String sql =
                    "SELECT id, lease_epoch FROM weft_run WHERE id IN " + Sql.marks(ids) + " AND status = 'RUNNING'";
            readAsWorker(connection ->
                            Sql.query(connection, sql, row -> new Lease(row.getString(1), row.getLong(2)), ids))
                    .forEach(ended::remove);
        }
        return ended;
    }

    /** On PostgreSQL, the worker's own connection is sure to use an index, and need not wait for the pool. */
    private <T> T readAsWorker(Database.Work<T> query) throws SQLException {
        return database.isShared() ? database.writeOne(query) : database.read(query);
    }

    /**
     * Records whether a run is the only one that its worker is executing, and so is to blame if the worker dies. Returns
     * false if the lease has ended.
     */
    public boolean markAlone(Lease lease, boolean alone) throws SQLException {
        String sql = "UPDATE weft_run SET alone = " + (alone ? "1, updated = " + now : "0") + HOLDS;
        return database.writeOne(connection -> Sql.update(connection, sql, lease.id(), lease.epoch())) > 0;
    }

    /**
     * Ends a lease and leaves the last checkpoint as it is. Returns false if the lease had ended already.
     *
     * @param delay for a run that is to be {@code READY}, how soon
     */
    public boolean abandon(Lease lease, Status status, long delay, @Nullable String error) throws SQLException {
        return abandon(lease, status, delay, error, "");
    }

    /** Fails a run whose stored step has thrown. It gets a deadline, which says that the step is not in flight. */
    public boolean failAfterStep(Lease lease, String error) throws SQLException {
        return abandon(lease, Status.FAILED, 0, error, "deadline = " + now + ", ");
    }

    private boolean abandon(Lease lease, Status status, long delay, @Nullable String error, String assignments)
            throws SQLException {
        String sql =
                "UPDATE weft_run SET " + assignments + "status = ?, error = ?, alone = 0, updated = " + now + ", due = "
                        + (status == Status.READY ? now + " + " + delay : "NULL")
                        + ", stuck_on = substr(? || stuck_on, 1, " + REFUSALS * worker.length() + ")" + HOLDS;
        String refusal = status == Status.STUCK ? worker : "";
        return database.writeOne(
                        connection -> Sql.update(connection, sql, status, error, refusal, lease.id(), lease.epoch()))
                > 0;
    }
}
