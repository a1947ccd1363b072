package dev.weft.durable.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/**
 * News for runs, from transactions that must not lock those runs' rows. A child that ends would otherwise wait for its
 * parent, and a parent that is cancelled for its children, so two workers could deadlock; and a caller's long transaction
 * would hold up a worker's checkpoints. The notice is committed with its cause, and {@link Interventions#deliverNotices}
 * acts on it afterwards, in whichever process comes first.
 */
public final class Notices {
    /** The names are stored. */
    enum Kind {
        /** The run has a new signal, or one of its children has ended with no result. */
        SIGNAL,
        /** One of its children has ended with a result. */
        CHILD_DONE,
        /** Its parent was cancelled. */
        CANCEL,
        /** Its parent was terminated. */
        TERMINATE
    }

    record Notice(long sequence, String run, Kind kind) {}

    private Notices() {}

    static void post(Connection connection, String id, Kind kind) throws SQLException {
        Sql.update(connection, "INSERT INTO weft_notice (run, kind) VALUES (?, ?)", id, kind);
    }

    /** Posts the ends of these runs to their parents, if they have any. */
    static void tellParents(Connection connection, List<String> ids) throws SQLException {
        for (List<String> page : Sql.pages(ids)) {
            String sql = "INSERT INTO weft_notice (run, kind)"
                    + " SELECT parent, CASE WHEN status = 'DONE' THEN 'CHILD_DONE' ELSE 'SIGNAL' END FROM weft_run"
                    + " WHERE id IN " + Sql.marks(page) + " AND parent || '' IS NOT NULL";
            Sql.update(connection, sql, page);
        }
    }

    /** Posts a notice to each of a run's children that could yet go on. */
    static void tellChildren(Connection connection, String id, Kind kind) throws SQLException {
        String sql =
                "INSERT INTO weft_notice (run, kind) SELECT id, ? FROM weft_run WHERE parent = ? AND status NOT IN "
                        + Runs.FINAL;
        Sql.update(connection, sql, kind, id);
    }

    /** Locks a page of notices that no other process is delivering. */
    static List<Notice> take(Connection connection, long after, String skipLocked) throws SQLException {
        return Sql.query(
                connection,
                "SELECT sequence, run, kind FROM weft_notice WHERE sequence > ? ORDER BY sequence LIMIT " + Sql.PAGE
                        + skipLocked,
                row -> new Notice(row.getLong(1), row.getString(2), Kind.valueOf(row.getString(3))),
                after);
    }

    /** A statement that makes an assignment to a run, and makes the run due if it is waiting and a condition holds. */
    static String wake(String now, String assignment, String condition) {
        return "UPDATE weft_run SET " + assignment + ", due = CASE WHEN status = 'WAITING' AND " + condition
                + " AND (due IS NULL OR due > " + now + ") THEN " + now + " ELSE due END WHERE id = ?";
    }
}
