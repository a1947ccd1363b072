package dev.weft.durable.store;

import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.Notices.Notice;
import dev.weft.durable.store.Rows.Logged;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What an operator does to a run, and what that does to its children. None of it needs a lease. Each write locks its
 * run's row first, and so is ordered with the run's checkpoints.
 */
public final class Interventions {
    private static final String PARENT_TERMINATED = "Its parent was terminated";

    /** What became of a request to restart a run. */
    public enum Restart {
        RESTARTED,
        NOT_ENDED,
        NO_INPUT
    }

    /**
     * What a delivery of notices did.
     *
     * @param any whether it found any
     * @param blocked whether some must wait, because their runs' rows are locked
     */
    public record Delivered(boolean any, boolean blocked) {}

    /** {@code more} is whether notices may follow it, because it was full or has posted some. */
    private record Page(long last, boolean blocked, boolean more) {}

    /** Statements that add what they record to a list. */
    private interface LoggedWork<T> {
        T run(Connection connection, List<Logged> log) throws SQLException;
    }

    private final Database database;
    private final String now;
    private final Consumer<Logged> listener;

    /** The listener is told of each event once it is committed. */
    public Interventions(Database database, Consumer<Logged> listener) {
        this.database = database;
        this.now = database.now();
        this.listener = listener;
    }

    /** Returns false if the run has ended, or there is none. Its children are cancelled by notice. */
    public boolean cancel(String id) throws SQLException {
        String unfinished = "SELECT 1 FROM weft_run WHERE id = ? AND status NOT IN " + Runs.ENDED;
        return write((connection, log) -> cancel(connection, id, Runs.ENDED, log)
                || !Sql.query(connection, unfinished, row -> 1, id).isEmpty());
    }

    /** Only the first request counts, so a second does not reach the children that the run has spawned to clean up. */
    private boolean cancel(Connection connection, String id, String exempt, List<Logged> log) throws SQLException {
        boolean cancelled = change(
                connection,
                log,
                id,
                Kind.CANCEL_REQUESTED,
                "",
                "cancels = 1, due = CASE WHEN status = 'WAITING' THEN " + now + " ELSE due END",
                "cancels = 0 AND status NOT IN " + exempt);
        if (cancelled) {
            Notices.tellChildren(connection, id, Notices.Kind.CANCEL);
        }
        return cancelled;
    }

    /** Ends a run, and with it any lease. Returns false if there is none, or its status is final. */
    public boolean terminate(String id, String reason) throws SQLException {
        return write((connection, log) -> {
            boolean ended = terminate(connection, id, reason, log);
            if (ended) {
                Notices.tellParents(connection, List.of(id));
            }
            return ended;
        });
    }

    private boolean terminate(Connection connection, String id, String reason, List<Logged> log) throws SQLException {
        boolean ended = change(
                connection,
                log,
                id,
                Kind.TERMINATED,
                reason,
                "status = 'TERMINATED', due = NULL, deadline = NULL, awaits = NULL, updated = " + now
                        + ", error = ? || coalesce(? || error, '')",
                "status NOT IN " + Runs.FINAL,
                reason,
                "\nIts last error: ");
        if (ended) {
            Notices.tellChildren(connection, id, Notices.Kind.TERMINATE);
        }
        return ended;
    }

    /**
     * Returns false unless the run has failed or is stuck. One that failed gets its attempts and its timeout again. A step
     * keeps its deadline, which says that it is not in flight, so that a cancellation is thrown before it is taken.
     */
    public boolean retry(String id) throws SQLException {
        String assignments = """
                status = 'READY', due = %1$s, updated = %1$s, error = NULL, stuck_on = '', crashes = 0,
                attempts = CASE WHEN status = 'FAILED' THEN 0 ELSE attempts END,
                deadline = CASE WHEN status = 'FAILED' AND awaits IS NOT NULL THEN NULL ELSE deadline END""".formatted(now);
        return write((connection, log) ->
                change(connection, log, id, Kind.RETRIED, "", assignments, "status IN ('FAILED', 'STUCK')"));
    }

    /** Makes an ended run new again. It keeps only its id, its parent, its children and its history. */
    public Restart restart(String id) throws SQLException {
        String find = "SELECT " + States.INPUT + " FROM weft_run WHERE id = ? AND status IN " + Runs.ENDED
                + database.forUpdate();
        String assignments = """
                state = ?, nonce = ?, status = 'READY', begun = 0, due = %1$s, updated = %1$s, sequence = 0, attempts = 0,
                deadline = NULL, awaits = NULL, children_awaited = NULL, cancels = 0, cancels_seen = 0, place = '',
                error = NULL, stuck_on = '', lapses = 0, alone = 0, crashes = 0""".formatted(now);
        return write((connection, log) -> {
            List<Optional<byte[]>> found = Sql.query(connection, find, row -> Optional.ofNullable(row.getBytes(1)), id);
            if (found.isEmpty()) {
                return Restart.NOT_ENDED;
            }
            if (found.get(0).isEmpty()) {
                return Restart.NO_INPUT;
            }
            String nonce = UUID.randomUUID().toString();
            change(
                    connection,
                    log,
                    id,
                    Kind.RESTARTED,
                    "",
                    assignments,
                    "TRUE",
                    found.get(0).get(),
                    nonce);
            Sql.update(connection, "DELETE FROM weft_signal WHERE run = ?", id);
            Sql.update(connection, "DELETE FROM weft_state WHERE run = ?", id);
            Sql.update(connection, "DELETE FROM weft_value WHERE run = ? AND kind <> 'INPUT'", id);
            return Restart.RESTARTED;
        });
    }

    /** Acts on the notices that there are, and on those which that posts. It waits for no run's row. */
    public Delivered deliverNotices() throws SQLException {
        String any = "SELECT 1 FROM weft_notice ORDER BY sequence LIMIT 1";
        if (database.readAsWorker(connection -> Sql.query(connection, any, row -> 1))
                .isEmpty()) {
            return new Delivered(false, false);
        }
        boolean blocked = false;
        for (long last = -1; ; ) {
            long after = last;
            List<Logged> log = new ArrayList<>();
            Page page =
                    database.writeAsWorker(logging(log, (connection, events) -> deliver(connection, after, events)));
            log.forEach(listener);
            blocked |= page.blocked;
            if (!page.more) {
                return new Delivered(true, blocked);
            }
            last = page.last;
        }
    }

    private Page deliver(Connection connection, long after, List<Logged> log) throws SQLException {
        List<Notice> notices = Notices.take(connection, after, database.skipLocked());
        if (notices.isEmpty()) {
            return new Page(after, false, false);
        }
        Set<String> busy = lockRuns(
                connection, notices.stream().map(Notice::run).distinct().toList());
        List<Long> delivered = new ArrayList<>();
        Map<String, Integer> childrenDone = new LinkedHashMap<>();
        Set<String> signalled = new LinkedHashSet<>();
        for (Notice notice : notices) {
            if (!busy.contains(notice.run())) {
                delivered.add(notice.sequence());
                switch (notice.kind()) {
                    case SIGNAL -> signalled.add(notice.run());
                    case CHILD_DONE -> childrenDone.merge(notice.run(), 1, Integer::sum);
                    // A failed child may be retried, and must then see that its parent was cancelled.
                    case CANCEL -> cancel(connection, notice.run(), Runs.FINAL, log);
                    case TERMINATE -> terminate(connection, notice.run(), PARENT_TERMINATED, log);
                }
            }
        }
        Sql.batch(
                connection,
                Notices.wake(now, "signals_sent = signals_sent + 1", "awaits IS NOT NULL"),
                signalled.stream().map(id -> Sql.row(id)).toList());
        Sql.batch(
                connection,
                Notices.wake(now, "children_done = children_done + ?", "children_done + ? >= children_awaited"),
                childrenDone.entrySet().stream()
                        .map(run -> Sql.row(run.getValue(), run.getValue(), run.getKey()))
                        .toList());
        if (!delivered.isEmpty()) {
            Sql.update(connection, "DELETE FROM weft_notice WHERE sequence IN " + Sql.marks(delivered), delivered);
        }
        return new Page(
                notices.get(notices.size() - 1).sequence(),
                !busy.isEmpty(),
                notices.size() == Sql.PAGE || !log.isEmpty());
    }

    /** Locks the runs' rows, and returns the ids of those that someone else has locked. */
    private Set<String> lockRuns(Connection connection, List<String> ids) throws SQLException {
        String sql = "SELECT id FROM weft_run WHERE id IN " + Sql.marks(ids);
        List<String> locked = Sql.query(connection, sql + database.skipLocked(), row -> row.getString(1), ids);
        if (locked.size() == ids.size()) {
            return Set.of();
        }
        Set<String> busy = new HashSet<>(Sql.query(connection, sql, row -> row.getString(1), ids));
        locked.forEach(busy::remove);
        return busy;
    }

    /** Changes a run if a condition holds, and adds an event to its history. The values are those of the assignments. */
    private boolean change(
            Connection connection,
            List<Logged> log,
            String id,
            Kind kind,
            String detail,
            String assignments,
            String condition,
            Object... values)
            throws SQLException {
        String sql = "UPDATE weft_run SET " + assignments + ", history = history || " + History.time(now)
                + " || ? WHERE id = ? AND " + condition + " RETURNING workflow, " + now;
        Sql.Reader<Logged> reader =
                row -> new Logged(id, row.getString(1), History.event(row.getLong(2), kind, detail));
        return log.addAll(Sql.query(connection, sql, reader, List.of(values), History.afterTime(kind, detail), id));
    }

    private <T> T write(LoggedWork<T> work) throws SQLException {
        database.upgrade();
        List<Logged> log = new ArrayList<>();
        T result = database.write(logging(log, work));
        log.forEach(listener);
        return result;
    }

    /** A transaction may be run again, and only its last try counts. */
    private static <T> Database.Work<T> logging(List<Logged> log, LoggedWork<T> work) {
        return connection -> {
            log.clear();
            return work.run(connection, log);
        };
    }
}
