package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Backlog;
import dev.weft.durable.store.Rows.Signal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The signals that runs have been sent. A signal stays here until a checkpoint consumes it, or its run is purged. */
public final class Signals {
    private static final String SELECT = "SELECT sequence, name, payload, sent, refused_as FROM ";
    private static final String HAS_ENDED = "SELECT status IN " + Runs.FINAL + " FROM weft_run WHERE id = ?";

    /** What became of a signal that was sent. */
    public enum Delivery {
        STORED,
        REPEATED,
        RUN_HAS_ENDED,
        NO_SUCH_RUN
    }

    private final Database database;
    private final String now;

    public Signals(Database database) {
        this.database = database;
        this.now = database.now();
    }

    /** Stores a signal. It wakes a run that awaits any signal, since a deploy may have changed which one it asks for. */
    public Delivery send(String id, String name, byte[] payload, @Nullable String once) throws SQLException {
        String count = Notices.wake(now, "signals_sent = signals_sent + 1", "awaits IS NOT NULL")
                + " RETURNING status IN " + Runs.FINAL;
        database.upgrade();
        if (once == null || !database.isShared()) {
            return database.write(connection -> store(connection, count, now, id, name, payload, once));
        }
        // A caller's open transaction may hold the key. To wait for it with the run's row locked would hold up a
        // worker.
        return database.write(connection -> {
            Delivery delivery = store(connection, HAS_ENDED + " FOR KEY SHARE", now, id, name, payload, once);
            Sql.query(connection, count, row -> 1, id);
            return delivery;
        });
    }

    /** Stores a signal in the caller's transaction. That may be long, so the run's row is left to a notice. */
    public Delivery send(Connection connection, String id, String name, byte[] payload, @Nullable String once)
            throws SQLException {
        if (connection.getAutoCommit()) { // A crash could then store the signal, and not the notice that wakes the run.
            throw new IllegalArgumentException(
                    "The connection is in auto-commit mode, and so has no transaction for the"
                            + " signal to join. Begin one, or call signal without a connection");
        }
        database.upgradeFor(connection);
        // On SQLite, a transaction that begins by reading cannot wait for the worker's write, and fails at once.
        String look = database.isShared()
                ? HAS_ENDED
                : "UPDATE weft_run SET signals_sent = signals_sent WHERE id = ? RETURNING status IN " + Runs.FINAL;
        Delivery delivery = store(connection, look, database.nowElsewhere(), id, name, payload, once);
        if (delivery == Delivery.STORED || delivery == Delivery.REPEATED) {
            Notices.post(connection, id, Notices.Kind.SIGNAL);
        }
        return delivery;
    }

    /** {@code hasEnded} is a statement that takes the id, and says whether the run's status is final. */
    private static Delivery store(
            Connection connection,
            String hasEnded,
            String now,
            String id,
            String name,
            byte[] payload,
            @Nullable String once)
            throws SQLException {
        List<Boolean> ended = Sql.query(connection, hasEnded, row -> row.getBoolean(1), id);
        if (ended.isEmpty()) {
            return Delivery.NO_SUCH_RUN;
        }
        if (ended.get(0)) {
            return once != null && wasSent(connection, id, once) ? Delivery.REPEATED : Delivery.RUN_HAS_ENDED;
        }
        String insert = "INSERT INTO weft_signal (run, name, once, payload, sent) VALUES (?, ?, ?, ?, " + now
                + ") ON CONFLICT DO NOTHING";
        return Sql.update(connection, insert, id, name, once, payload) > 0 ? Delivery.STORED : Delivery.REPEATED;
    }

    private static boolean wasSent(Connection connection, String id, String once) throws SQLException {
        return !Sql.query(connection, "SELECT 1 FROM weft_signal WHERE run = ? AND once = ?", row -> 1, id, once)
                .isEmpty();
    }

    /**
     * The oldest signal of a name that was sent before a time, and has not been set aside by a wait for this type.
     *
     * @param taken a signal to pass over, which the run has taken since its last checkpoint
     */
    public Optional<Signal> oldest(String id, String name, String type, @Nullable Long before, @Nullable Long taken)
            throws SQLException {
        String sql = SELECT + "weft_signal WHERE run = ? AND name = ? AND payload IS NOT NULL AND sent < ?"
                + " AND sequence <> ? AND coalesce(refused_as, '') <> ? ORDER BY sequence LIMIT 1";
        long limit = before == null ? Long.MAX_VALUE : before;
        return database
                .read(connection ->
                        Sql.query(connection, sql, Signals::signal, id, name, limit, taken == null ? -1 : taken, type))
                .stream()
                .findFirst();
    }

    /** Hides a signal from the waits for one type. That is true of the signal whoever holds the run, so it needs no lease. */
    public boolean setAside(Signal signal, String type) throws SQLException {
        String sql = "UPDATE weft_signal SET refused_as = ? WHERE sequence = ?";
        return database.writeOne(connection -> Sql.update(connection, sql, type, signal.sequence())) > 0;
    }

    /** A page of the signals that a run has not taken, oldest first, from after a sequence number. */
    public List<Signal> inbox(String id, long after, int limit) throws SQLException {
        String condition = " WHERE run = ? AND payload IS NOT NULL AND sequence > ? ORDER BY sequence LIMIT ?";
        return Schema.query(
                database, tables -> SELECT + tables.signals() + condition, Signals::signal, id, after, limit);
    }

    /** The backlogs of those of the runs that have one. */
    public Map<String, Backlog> backlogs(List<String> ids) throws SQLException {
        Map<String, Backlog> backlogs = new HashMap<>();
        for (List<String> page : Sql.pages(ids)) {
            Schema.query(
                            database,
                            tables -> "SELECT run, count(*), count(refused_as) FROM " + tables.signals()
                                    + " WHERE run IN " + Sql.marks(page) + " AND payload IS NOT NULL GROUP BY run",
                            row -> Map.entry(row.getString(1), new Backlog(row.getLong(2), row.getLong(3))),
                            page)
                    .forEach(entry -> backlogs.put(entry.getKey(), entry.getValue()));
        }
        return backlogs;
    }

    private static Signal signal(ResultSet row) throws SQLException {
        byte[] payload = Sql.bytes(row, "payload");
        return new Signal(row.getLong(1), row.getString(2), payload, row.getLong(4), row.getString(5));
    }
}
