package dev.weft.durable.store;

import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Creates runs, reads them by id, and wakes them. None of this needs a lease. */
public final class Runs {
    static final String ENDED = "('DONE', 'FAILED', 'CANCELLED', 'TERMINATED')";

    /** The statuses that a run never leaves. A failed run can be retried. */
    static final String FINAL = "('DONE', 'CANCELLED', 'TERMINATED')";

    /** An input of up to this size is copied into its run's row. The first checkpoint moves a larger one to {@link Values}. */
    private static final int INLINE_INPUT = 512;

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
    public boolean start(NewRun run) throws SQLException {
        database.upgrade();
        return database.insert(connection -> Sql.update(connection, insert(now), values(run, null, false))) > 0;
    }

    /** Starts a run in the caller's transaction. Returns the workflow of the run that has the id already, if one has. */
    public Optional<String> start(Connection connection, NewRun run) throws SQLException {
        database.upgradeFor(connection);
        if (Sql.update(connection, insert(database.nowElsewhere()), values(run, null, false)) > 0) {
            return Optional.empty();
        }
        String find = "SELECT workflow FROM weft_run WHERE id = ?";
        return Sql.query(connection, find, row -> row.getString(1), run.id()).stream()
                .findFirst()
                .or(() -> Optional.of(run.workflow()));
    }

    /** The statement that creates a run from its {@link #values}, unless the id is taken. */
    static String insert(String now) {
        return "INSERT INTO weft_run (id, workflow, nonce, lease_epoch, status, state, input, parent, cancels, begun,"
                + " due, deadline, created, updated) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, " + now + " + ?, " + now
                + " + nullif(?, 0), " + now + ", " + now + ") ON CONFLICT DO NOTHING";
    }

    static @Nullable Object[] values(NewRun run, @Nullable String parent, boolean cancelled) {
        UUID nonce = UUID.randomUUID();
        // Epochs start at random, so that a lease on a purged run is not taken for one on its namesake.
        long epoch = nonce.getLeastSignificantBits() & (Long.MAX_VALUE >> 2);
        return Sql.row(
                run.id(),
                run.workflow(),
                nonce.toString(),
                epoch,
                run.delay() > 0 ? Status.WAITING : Status.READY,
                run.input(),
                run.input().length <= INLINE_INPUT ? run.input() : null,
                parent,
                cancelled ? 1 : 0,
                run.delay(),
                run.delay());
    }

    /** The calls at which a workflow's runs wait for a signal with no timeout. */
    public List<UntimedWait> untimedWaits(String workflow) throws SQLException {
        String sql =
                "SELECT place, min(id), max(id) FROM weft_run WHERE workflow = ? AND " + UNTIMED + " GROUP BY place";
        Sql.Reader<UntimedWait> reader =
                row -> new UntimedWait(row.getString(1), List.of(row.getString(2), row.getString(3)));
        return database.browse(connection -> Sql.query(connection, sql, reader, workflow));
    }

    /** Makes the runs due that wait at one call with no timeout, and counts them. */
    public long wakeUntimed(String workflow, String place) throws SQLException {
        return wake("workflow = ? AND place = ? AND " + UNTIMED, List.of(workflow, place));
    }

    /** Makes the runs due that have set aside a signal of the name that they wait for, or have any signal and wait in a select. */
    public long wakeWithSignalsSetAside(String workflow) throws SQLException {
        return wake(
                "workflow = ? AND status = 'WAITING' AND (id, awaits) IN (SELECT run, name FROM weft_signal"
                        + " WHERE payload IS NOT NULL AND refused_as IS NOT NULL"
                        + " UNION ALL SELECT run, '' FROM weft_signal WHERE payload IS NOT NULL)",
                List.of(workflow));
    }

    /** Makes the runs due that meet a condition, in short transactions. */
    private long wake(String condition, List<?> values) throws SQLException {
        String find = "SELECT id FROM weft_run WHERE " + condition;
        long woken = 0;
        for (List<String> ids : Sql.pages(
                database.browse(connection -> Sql.query(connection, find, row -> row.getString(1), values)))) {
            String change = "UPDATE weft_run SET due = " + now + " WHERE id IN " + Sql.marks(ids) + " AND " + condition;
            woken += database.write(connection -> Sql.update(connection, change, ids, values));
        }
        return woken;
    }

    public Optional<Summary> find(String id) throws SQLException {
        return select("state", "id = ?", id).stream().findFirst();
    }

    /** Those of the runs that exist, in no order. */
    public List<Summary> findAll(List<String> ids, boolean withStates) throws SQLException {
        List<Summary> found = new ArrayList<>();
        for (List<String> page : Sql.pages(ids)) {
            found.addAll(select(withStates ? "state" : "NULL AS state", "id IN " + Sql.marks(page), page));
        }
        return found;
    }

    /** In the order of their ids' UTF-8. */
    public List<Summary> page(Collection<Status> statuses, String after, int limit) throws SQLException {
        // The concatenation keeps SQLite from sorting all the runs of a status for each page.
        return select(
                "state",
                "id > ? AND status || '' IN " + Sql.marks(statuses) + " ORDER BY id LIMIT ?",
                after,
                statuses,
                limit);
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

    private List<Summary> select(String state, String condition, Object... values) throws SQLException {
        String columns = "SELECT id, workflow, status, " + state + ", place, attempts, deadline, due, error, stuck_on,"
                + " signals_sent, parent, created, updated, " + now + " AS now FROM ";
        return Schema.query(database, tables -> columns + tables.runs() + " WHERE " + condition, Runs::summary, values);
    }

    private static Summary summary(ResultSet row) throws SQLException {
        return new Summary(
                row.getString("id"),
                row.getString("workflow"),
                Status.valueOf(row.getString("status")),
                Sql.bytes(row, "state"),
                row.getString("place"),
                row.getInt("attempts"),
                Sql.nullableLong(row, "deadline"),
                Sql.nullableLong(row, "due"),
                row.getString("error"),
                row.getString("stuck_on"),
                row.getLong("signals_sent"),
                row.getString("parent"),
                row.getLong("created"),
                row.getLong("updated"),
                row.getLong("now"));
    }
}
