package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** What anyone may do to runs, without a lease. Each write locks its run's row first, and so is ordered with the rest. */
public final class Runs {
    private static final String ENDED = "('DONE', 'FAILED', 'CANCELLED', 'TERMINATED')";

    /** The statuses that a run never leaves. A failed run can be retried. */
    static final String FINAL = "('DONE', 'CANCELLED', 'TERMINATED')";

    /** The runs that are waiting for a signal with no timeout. */
    private static final String UNTIMED = "status = 'WAITING' AND awaits IS NOT NULL AND due IS NULL";

    /** A call at which runs wait for a signal with no timeout, and the ids of one or two of them. */
    public record UntimedWait(String place, List<String> samples) {}

    private final Database database;
    private final String now;

    public Runs(Database database) {
        this.database = database;
        this.now = database.now();
    }

    /** Returns false if the id is taken. */
    public boolean start(String id, String workflow, byte[] state) throws SQLException {
        // Epochs start at random, so that a lease on a purged run is not taken for one on its namesake.
        String sql = "INSERT INTO weft_run (id, workflow, nonce, status, state, due, created, updated, lease_epoch)"
                + " VALUES (?, ?, ?, 'READY', ?, %1$s, %1$s, %1$s, ?) ON CONFLICT DO NOTHING".formatted(now);
        UUID nonce = UUID.randomUUID();
        long epoch = nonce.getLeastSignificantBits() & (Long.MAX_VALUE >> 2);
        database.upgrade();
        return database.insert(connection -> Sql.update(connection, sql, id, workflow, nonce.toString(), state, epoch))
                > 0;
    }

    /** Returns false if the run has ended, or there is none. */
    public boolean cancel(String id) throws SQLException {
        return change(
                "UPDATE weft_run SET cancels = 1, due = CASE WHEN status = 'WAITING' AND cancels = 0 THEN " + now
                        + " ELSE due END WHERE id = ? AND status NOT IN " + ENDED,
                id);
    }

    /** Ends a run, and with it any lease. Returns false if there is none, or its status is final. */
    public boolean terminate(String id, String reason) throws SQLException {
        return change("""
                UPDATE weft_run SET status = 'TERMINATED', due = NULL, deadline = NULL, awaits = NULL, updated = %s,
                  error = ? || coalesce(? || error, '')
                WHERE id = ? AND status NOT IN %s""".formatted(now, FINAL), reason, "\nIts last error: ", id);
    }

    /**
     * Returns false unless the run has failed or is stuck. One that failed gets its attempts and its timeout again. A step
     * keeps its deadline, which says that it is not in flight, so that a cancellation is thrown before it is taken.
     */
    public boolean retry(String id) throws SQLException {
        return change("""
                UPDATE weft_run SET status = 'READY', due = %1$s, updated = %1$s, error = NULL, stuck_on = '', crashes = 0,
                  attempts = CASE WHEN status = 'FAILED' THEN 0 ELSE attempts END,
                  deadline = CASE WHEN status = 'FAILED' AND awaits IS NOT NULL THEN NULL ELSE deadline END
                WHERE id = ? AND status IN ('FAILED', 'STUCK')""".formatted(now), id);
    }

    /** The calls at which a workflow's runs wait for a signal with no timeout. It reads the whole table. */
    public List<UntimedWait> untimedWaits(String workflow) throws SQLException {
        String sql =
                "SELECT place, min(id), max(id) FROM weft_run WHERE workflow = ? AND " + UNTIMED + " GROUP BY place";
        Sql.Reader<UntimedWait> reader =
                row -> new UntimedWait(row.getString(1), List.of(row.getString(2), row.getString(3)));
        return database.read(connection -> Sql.query(connection, sql, reader, workflow));
    }

    /** Makes the runs due that wait at one call with no timeout, and counts them. */
    public long wakeUntimed(String workflow, String place) throws SQLException {
        return wake("workflow = ? AND place = ? AND " + UNTIMED, List.of(workflow, place));
    }

    /** Makes the runs due that have set aside a signal of the name that they wait for, and counts them. */
    public long wakeWithSignalsSetAside(String workflow) throws SQLException {
        return wake(
                "workflow = ? AND status = 'WAITING' AND (id, awaits) IN (SELECT run, name FROM weft_signal"
                        + " WHERE payload IS NOT NULL AND refused_as IS NOT NULL)",
                List.of(workflow));
    }

    private long wake(String condition, List<?> values) throws SQLException {
        return changeInPages("UPDATE weft_run SET due = " + now, condition, values);
    }

    /** Returns false unless the run has ended or is stuck. */
    public boolean purge(String id) throws SQLException {
        return change("DELETE FROM weft_run WHERE id = ? AND (status = 'STUCK' OR status IN " + ENDED + ")", id);
    }

    /** Deletes the runs whose status has been final for at least so long, and counts them. */
    public long purge(long ageMillis) throws SQLException {
        return changeInPages(
                "DELETE FROM weft_run", "status IN " + FINAL + " AND updated <= " + now + " - ?", List.of(ageMillis));
    }

    /** Applies a statement to the runs that meet a condition, in short transactions. */
    private long changeInPages(String statement, String condition, List<?> values) throws SQLException {
        database.upgrade();
        String find = "SELECT id FROM weft_run WHERE id > ? AND " + condition + " ORDER BY id LIMIT " + Sql.PAGE;
        long changed = 0;
        for (String after = ""; ; ) {
            String from = after;
            List<String> ids =
                    database.read(connection -> Sql.query(connection, find, row -> row.getString(1), from, values));
            if (ids.isEmpty()) {
                return changed;
            }
            String change = statement + " WHERE id IN " + Sql.marks(ids) + " AND " + condition;
            changed += database.write(connection -> Sql.update(connection, change, ids, values));
            after = ids.get(ids.size() - 1);
        }
    }

    private boolean change(String sql, Object... values) throws SQLException {
        database.upgrade();
        return database.write(connection -> Sql.update(connection, sql, values)) > 0;
    }

    public Optional<Summary> find(String id) throws SQLException {
        return select("id = ?", id).stream().findFirst();
    }

    /** In the order of their ids' UTF-8. */
    public List<Summary> page(Collection<Status> statuses, String after, int limit) throws SQLException {
        return select("id > ? AND status IN " + Sql.marks(statuses) + " ORDER BY id LIMIT ?", after, statuses, limit);
    }

    /** Those of the runs that have ended, are stuck, or are gone. */
    public List<String> settled(List<String> ids) throws SQLException {
        List<String> settled = new ArrayList<>();
        for (List<String> some : Sql.pages(ids)) {
            List<String> page = new ArrayList<>(some);
            String sql = "SELECT id FROM weft_run WHERE id IN " + Sql.marks(page) + " AND status NOT IN " + ENDED
                    + (database.isShared() ? "" : " AND status <> 'STUCK'");
            page.removeAll(new HashSet<>(
                    database.read(connection -> Sql.query(connection, sql, row -> row.getString(1), page))));
            settled.addAll(page);
        }
        return settled;
    }

    private List<Summary> select(String condition, Object... values) throws SQLException {
        String columns = "SELECT id, workflow, status, state, place, attempts, deadline, due, error, stuck_on,"
                + " signals_sent, created, updated, " + now + " AS now FROM ";
        return Schema.query(database, tables -> columns + tables.runs() + " WHERE " + condition, Runs::summary, values);
    }

    private static Summary summary(ResultSet row) throws SQLException {
        return new Summary(
                row.getString("id"),
                row.getString("workflow"),
                Status.valueOf(row.getString("status")),
                Objects.requireNonNullElse(row.getBytes("state"), new byte[0]),
                row.getString("place"),
                row.getInt("attempts"),
                Sql.nullableLong(row, "deadline"),
                Sql.nullableLong(row, "due"),
                row.getString("error"),
                row.getString("stuck_on"),
                row.getLong("signals_sent"),
                row.getLong("created"),
                row.getLong("updated"),
                row.getLong("now"));
    }
}
