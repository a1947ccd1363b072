package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What anyone may do to runs, without a lease. Each write locks its run's row first, and so is ordered with the rest. */
public final class Runs {
    private static final int PAGE = 500;
    private static final String ENDED = "('DONE', 'FAILED', 'CANCELLED')";

    /** What became of a signal. */
    public enum Delivery {
        STORED,
        REPEATED,
        RUN_HAS_ENDED,
        NO_SUCH_RUN
    }

    private final Database database;
    private final String now;

    public Runs(Database database) {
        this.database = database;
        this.now = database.now();
    }

    /** Returns false if the id is taken. */
    public boolean start(String id, String workflow, byte[] state) throws SQLException {
        // Epochs start at random, so that a lease on a purged run is not taken for one on its namesake.
        String sql = "INSERT INTO weft_run (id, workflow, nonce, status, state, due, created, updated, epoch)"
                + " VALUES (?, ?, ?, 'READY', ?, %1$s, %1$s, %1$s, ?) ON CONFLICT DO NOTHING".formatted(now);
        UUID nonce = UUID.randomUUID();
        long epoch = nonce.getLeastSignificantBits() & (Long.MAX_VALUE >> 2);
        return database.insert(connection -> Sql.update(connection, sql, id, workflow, nonce.toString(), state, epoch))
                > 0;
    }

    /** It wakes a run that awaits any signal, since a deploy may have changed which one the code asks for. */
    public Delivery signal(String id, String name, byte[] payload, @Nullable String once) throws SQLException {
        return database.write(connection -> {
            List<String> status = Sql.query(
                    connection,
                    "UPDATE weft_run SET signals = signals + 1, due = CASE WHEN status = 'WAITING' AND awaits IS NOT NULL"
                            + " AND (due IS NULL OR due > %1$s) THEN %1$s ELSE due END WHERE id = ? RETURNING status"
                                    .formatted(now),
                    row -> row.getString(1),
                    id);
            if (status.isEmpty()) {
                return Delivery.NO_SUCH_RUN;
            }
            if (once != null && wasSent(connection, id, once)) {
                return Delivery.REPEATED;
            }
            if (status.get(0).equals("DONE") || status.get(0).equals("CANCELLED")) {
                return Delivery.RUN_HAS_ENDED;
            }
            String insert = "INSERT INTO weft_signal (run, name, once, payload, sent) VALUES (?, ?, ?, ?, " + now + ")";
            Sql.update(connection, insert, id, name, once, payload);
            return Delivery.STORED;
        });
    }

    private static boolean wasSent(Connection connection, String id, String once) throws SQLException {
        return !Sql.query(connection, "SELECT 1 FROM weft_signal WHERE run = ? AND once = ?", row -> 1, id, once)
                .isEmpty();
    }

    /** The signals that a run has yet to take, oldest first, from after a sequence number. */
    public List<Signal> inbox(String id, long after, int limit) throws SQLException {
        String sql = "SELECT sequence, name, payload FROM weft_signal WHERE run = ? AND payload IS NOT NULL"
                + " AND sequence > ? ORDER BY sequence LIMIT ?";
        return database.read(connection -> Sql.query(connection, sql, Runs::signalOf, id, after, limit));
    }

    static Signal signalOf(ResultSet row) throws SQLException {
        return new Signal(row.getLong(1), row.getString(2), Objects.requireNonNullElse(row.getBytes(3), new byte[0]));
    }

    /** Returns false if the run has ended, or there is none. */
    public boolean cancel(String id) throws SQLException {
        return change(
                "UPDATE weft_run SET cancels = 1, due = CASE WHEN status = 'WAITING' AND cancels = 0 THEN " + now
                        + " ELSE due END WHERE id = ? AND status NOT IN " + ENDED,
                id);
    }

    /** Returns false unless the run has failed or is stuck. One that failed starts its last operation afresh. */
    public boolean retry(String id) throws SQLException {
        return change("""
                UPDATE weft_run SET status = 'READY', due = %1$s, updated = %1$s, error = NULL, refused_by = '',
                  attempts = CASE WHEN status = 'FAILED' THEN 0 ELSE attempts END,
                  deadline = CASE WHEN status = 'FAILED' THEN NULL ELSE deadline END
                WHERE id = ? AND status IN ('FAILED', 'STUCK')""".formatted(now), id);
    }

    /** Returns false unless the run has ended or is stuck. */
    public boolean purge(String id) throws SQLException {
        return change("DELETE FROM weft_run WHERE id = ? AND (status = 'STUCK' OR status IN " + ENDED + ")", id);
    }

    /** Deletes the runs that were done or cancelled at least so long ago, a page to a transaction. */
    public long purge(long ageMillis) throws SQLException {
        String old = "status IN ('DONE', 'CANCELLED') AND updated <= " + now + " - ?";
        long purged = 0;
        for (String after = ""; ; ) {
            String from = after;
            List<String> ids = database.read(connection -> Sql.query(
                    connection,
                    "SELECT id FROM weft_run WHERE id > ? AND " + old + " ORDER BY id LIMIT " + PAGE,
                    row -> row.getString(1),
                    from,
                    ageMillis));
            if (ids.isEmpty()) {
                return purged;
            }
            String delete = "DELETE FROM weft_run WHERE id IN " + Sql.marks(ids) + " AND " + old;
            purged += database.write(connection -> Sql.update(connection, delete, ids, ageMillis));
            after = ids.get(ids.size() - 1);
        }
    }

    private boolean change(String sql, String id) throws SQLException {
        return database.write(connection -> Sql.update(connection, sql, id)) > 0;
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
        for (int from = 0; from < ids.size(); from += PAGE) {
            List<String> page = new ArrayList<>(ids.subList(from, Math.min(ids.size(), from + PAGE)));
            String sql = "SELECT id FROM weft_run WHERE id IN " + Sql.marks(page) + " AND status NOT IN " + ENDED
                    + (database.isShared() ? "" : " AND status <> 'STUCK'");
            page.removeAll(new HashSet<>(
                    database.read(connection -> Sql.query(connection, sql, row -> row.getString(1), page))));
            settled.addAll(page);
        }
        return settled;
    }

    private List<Summary> select(String condition, Object... values) throws SQLException {
        String sql =
                "SELECT id, workflow, status, state, place, attempts, deadline, due, error, refused_by, signals, created, updated, "
                        + now + " AS now FROM weft_run WHERE " + condition;
        return database.read(connection -> Sql.query(connection, sql, Runs::summary, values));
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
                row.getString("refused_by"),
                row.getLong("signals"),
                row.getLong("created"),
                row.getLong("updated"),
                row.getLong("now"));
    }
}
