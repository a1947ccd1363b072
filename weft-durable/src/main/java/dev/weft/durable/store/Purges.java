package dev.weft.durable.store;

import dev.weft.durable.store.Rows.Status;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Deletes runs. A child stays for as long as its parent does, because the parent may yet ask for its outcome. Deleting
 * the parent clears the column {@code parent}, which makes each child a run like any other.
 */
public final class Purges {
    private record Position(long created, String id) {}

    private final Database database;

    public Purges(Database database) {
        this.database = database;
    }

    /** Deletes a run that has ended or is stuck, and its descendants whose status is final. Returns false if it is kept. */
    public boolean purge(String id) throws SQLException {
        database.upgrade();
        List<String> children = finalChildren(List.of(id));
        if (delete(List.of(id), "(status = 'STUCK' OR status IN " + Runs.ENDED + ")") == 0) {
            return false;
        }
        Deque<List<String>> pages = new ArrayDeque<>(Sql.pages(children));
        while (!pages.isEmpty()) {
            List<String> page = pages.remove();
            pages.addAll(Sql.pages(finalChildren(page)));
            delete(page, "status || '' IN " + Runs.FINAL);
        }
        return true;
    }

    private List<String> finalChildren(List<String> ids) throws SQLException {
        String sql = "SELECT id FROM weft_run WHERE parent IN " + Sql.marks(ids) + " AND status || '' IN " + Runs.FINAL;
        return database.browse(connection -> Sql.query(connection, sql, row -> row.getString(1), ids));
    }

    /** Deletes the runs whose status has been final for at least so long, in short transactions, and counts them. */
    public long purge(long ageMillis) throws SQLException {
        database.upgrade();
        long cutoff = database.time() - ageMillis;
        long total = 0;
        for (long before = -1; total > before; ) { // Each pass frees the children of those that it deletes.
            before = total;
            for (Status status : List.of(Status.DONE, Status.CANCELLED, Status.TERMINATED)) {
                total += purge(status, cutoff);
            }
        }
        return total;
    }

    private long purge(Status status, long cutoff) throws SQLException {
        String find = "SELECT created, id FROM weft_run WHERE status = ? AND (created, id) > (?, ?) AND created <= ?"
                + " AND updated <= ? AND parent IS NULL ORDER BY created, id LIMIT " + Sql.PAGE;
        Sql.Reader<Position> reader = row -> new Position(row.getLong(1), row.getString(2));
        long deleted = 0;
        for (Position last = new Position(Long.MIN_VALUE, ""); ; ) {
            Position after = last;
            List<Position> page = database.browse(
                    connection -> Sql.query(connection, find, reader, status, after.created, after.id, cutoff, cutoff));
            if (page.isEmpty()) {
                return deleted;
            }
            deleted += delete(
                    page.stream().map(Position::id).toList(), "status || '' = ? AND updated <= ?", status, cutoff);
            last = page.get(page.size() - 1);
        }
    }

    private int delete(List<String> ids, String condition, Object... values) throws SQLException {
        String sql = "DELETE FROM weft_run WHERE id IN " + Sql.marks(ids) + " AND parent IS NULL AND " + condition;
        return database.write(connection -> Sql.update(connection, sql, ids, List.of(values)));
    }
}
