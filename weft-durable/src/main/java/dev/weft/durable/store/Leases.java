package dev.weft.durable.store;

import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Deaths;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One worker's claims on runs. The column {@code due} is when a run may next be claimed: at once if it is ready, at the
 * end of its wait, or, if it is running, when its lease lapses. So one query both schedules and takes over.
 */
public final class Leases {
    /** A stuck run remembers this many of the workers that could not load it. */
    private static final int REFUSALS = 100;

    /** The concatenation keeps the planner from searching an index on the status, when it has the id to go by. */
    public static final String IS_RUNNING = "weft_run.status || '' = 'RUNNING'";

    static final String HOLDS = " WHERE id = ? AND lease_epoch = ? AND " + IS_RUNNING;

    private static final String TAKEN_OVER = History.afterTime(Kind.TAKEN_OVER, "");

    /** The runs of a workflow that a claim may take from. */
    public enum Queue {
        /** Those that are due, and have never been claimed. */
        NEW,
        /** Those that are due, and have been claimed before. */
        BEGUN,
        /** Those that are stuck, and that this worker has not tried. */
        STUCK
    }

    /** How many runs to claim from one queue, the longest overdue first. */
    public record Take(String workflow, Queue queue, int count) {}

    /**
     * What a queue holds.
     *
     * @param due how many runs could be claimed now, up to the number that was asked about
     * @param next the milliseconds until another is due, or {@code Long.MAX_VALUE}
     * @param limited whether the workflow has {@link Quotas}
     */
    public record Supply(String workflow, Queue queue, int due, long next, boolean limited) {}

    private final Database database;
    private final String now;
    private final String survey;
    private final String worker = UUID.randomUUID().toString().substring(0, 8) + " ";

    public Leases(Database database) {
        this.database = database;
        this.now = database.now();
        this.survey = """
                ), flags (flag) AS (VALUES (0), (1))
                SELECT flow, flag, flow IN (SELECT workflow FROM weft_limit) AS limited,
                  (SELECT count(*) FROM (SELECT 1 {queue} AND due <= {now} ORDER BY due LIMIT ?) AS found) AS ready,
                  (SELECT due - {now} {queue} AND due > {now} ORDER BY due LIMIT 1) AS soonest
                FROM flows, flags""".replace("{queue}", "FROM weft_run WHERE workflow = flow AND begun = flag")
                .replace("{now}", now);
    }

    /** Looks at the workflows' queues of new and of begun runs, and counts up to {@code most} in each. */
    public List<Supply> survey(List<String> workflows, int most) throws SQLException {
        String sql = "WITH flows (flow) AS (VALUES " + String.join(", ", Collections.nCopies(workflows.size(), "(?)"))
                + survey;
        Sql.Reader<Supply> reader = row -> new Supply(
                row.getString("flow"),
                row.getInt("flag") == 0 ? Queue.NEW : Queue.BEGUN,
                row.getInt("ready"),
                Objects.requireNonNullElse(Sql.nullableLong(row, "soonest"), Long.MAX_VALUE),
                row.getBoolean("limited"));
        return database.readAsWorker(connection -> Sql.query(connection, sql, reader, workflows, most));
    }

    /** Looks at the workflows' queues of stuck runs, and leaves out those that are empty. */
    public List<Supply> surveyStuck(List<String> workflows) throws SQLException {
        String sql = "SELECT workflow, count(*), workflow IN (SELECT workflow FROM weft_limit) FROM weft_run"
                + " WHERE workflow IN " + Sql.marks(workflows) + " AND " + untried() + " GROUP BY workflow";
        Sql.Reader<Supply> reader =
                row -> new Supply(row.getString(1), Queue.STUCK, row.getInt(2), Long.MAX_VALUE, row.getBoolean(3));
        return database.readAsWorker(connection -> Sql.query(connection, sql, reader, workflows));
    }

    private String untried() {
        return "status = 'STUCK' AND stuck_on NOT LIKE '%" + worker + "%'";
    }

    /** Claims runs of workflows that have no limits. It may find fewer than it asks for. */
    public List<Claim> claim(List<Take> takes) throws SQLException {
        return database.writeOne(connection -> claim(connection, takes));
    }

    List<Claim> claim(Connection connection, List<Take> takes) throws SQLException {
        StringJoiner searches = new StringJoiner(", ", "WITH ", " ");
        StringJoiner found = new StringJoiner(" UNION ALL ", " WHERE id IN (", ")");
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < takes.size(); i++) {
            Take take = takes.get(i);
            String condition = take.queue == Queue.STUCK
                    ? untried()
                    : "begun = " + (take.queue == Queue.NEW ? 0 : 1) + " AND due <= " + now + " ORDER BY due";
            // Materialized, or the planner could run the search once for each row and exceed the limit.
            searches.add("found" + i + " AS MATERIALIZED (SELECT id FROM weft_run WHERE workflow = ? AND " + condition
                    + " LIMIT ?" + database.skipLocked() + ")");
            found.add("SELECT id FROM found" + i);
            values.addAll(List.of(take.workflow, take.count));
        }
        String event = History.time(now) + " || '" + TAKEN_OVER + "'";
        String sql = searches + "UPDATE weft_run SET status = 'RUNNING', begun = 1, lease_epoch = lease_epoch + 1,"
                + " lease_writes = 0, lapses = lapses + CAST(status = 'RUNNING' AS INTEGER), crashes = crashes + alone,"
                + " history = CASE WHEN status = 'RUNNING' THEN history || " + event + " ELSE history END,"
                + " alone = 0, due = " + database.leaseEnd() + found
                + " RETURNING id, lease_epoch, workflow, nonce, state, place, sequence, attempts, cancels_seen, lapses,"
                + " crashes, deadline, parent IS NOT NULL AS is_child, input IS NOT NULL AS has_input, created, updated,"
                + " history LIKE '%' || " + event + " AS taken_over, " + Counters.COLUMNS + ", " + now + " AS now";
        return Sql.query(connection, sql, Leases::claimOf, values);
    }

    private static Claim claimOf(ResultSet row) throws SQLException {
        return new Claim(
                new Lease(row.getString("id"), row.getLong("lease_epoch")),
                row.getString("workflow"),
                row.getString("nonce"),
                Sql.bytes(row, "state"),
                new Progress(
                        row.getString("place"),
                        row.getLong("sequence"),
                        row.getInt("attempts"),
                        row.getLong("cancels_seen")),
                Counters.read(row),
                new Deaths(row.getInt("lapses"), row.getInt("crashes")),
                Sql.nullableLong(row, "deadline"),
                row.getBoolean("is_child"),
                row.getBoolean("has_input"),
                row.getBoolean("taken_over"),
                row.getLong("created"),
                row.getLong("updated"),
                row.getLong("now"));
    }

    public boolean hasRefused(Summary run) {
        return run.stuckOn().contains(worker);
    }

    /** Empty if the lease has ended. */
    public Optional<Counters> counters(Lease lease) throws SQLException {
        String sql = "SELECT " + Counters.COLUMNS + " FROM weft_run" + HOLDS;
        return database
                .read(connection -> Sql.query(connection, sql, Counters::read, lease.id(), lease.epoch()))
                .stream()
                .findFirst();
    }

    /** Those of the leases that have ended, because their runs were terminated or taken over. */
    public Set<Lease> ended(Collection<Lease> leases) throws SQLException {
        Set<Lease> ended = new HashSet<>(leases);
        for (List<String> ids : Sql.pages(ended.stream().map(Lease::id).toList())) {
            String sql = "SELECT id, lease_epoch FROM weft_run WHERE id IN " + Sql.marks(ids) + " AND " + IS_RUNNING;
            database.readAsWorker(connection ->
                            Sql.query(connection, sql, row -> new Lease(row.getString(1), row.getLong(2)), ids))
                    .forEach(ended::remove);
        }
        return ended;
    }

    /**
     * Records whether a run is the only one that its worker is executing, and so is to blame if the worker dies. Returns
     * false if the lease has ended.
     */
    public boolean markAlone(Lease lease, boolean alone) throws SQLException {
        String sql = "UPDATE weft_run SET alone = " + (alone ? "1, updated = " + now : "0") + HOLDS;
        return database.writeOne(connection -> Sql.update(connection, sql, lease.id(), lease.epoch())) > 0;
    }

    /** Clears a run's count of dead workers, for progress that is not a checkpoint. */
    public boolean markProgress(Lease lease) throws SQLException {
        String sql = "UPDATE weft_run SET lapses = 0, alone = 0, crashes = 0" + HOLDS;
        return database.writeOne(connection -> Sql.update(connection, sql, lease.id(), lease.epoch())) > 0;
    }

    /** Hands a run back as it is, for the next worker. Returns false if the lease had ended already. */
    public boolean release(Lease lease) throws SQLException {
        return abandon(lease, new Exit(Status.READY, 0, null, "", false));
    }

    /**
     * How a lease ends when there is no checkpoint to write.
     *
     * @param delay for a run that is to be {@code READY}, how soon
     * @param history the events since the last checkpoint
     * @param stepThrew whether the stored step has thrown. It then gets a deadline, which says that it is not in flight
     */
    public record Exit(Status status, long delay, @Nullable String error, String history, boolean stepThrew) {}

    /** Ends a lease and leaves the last checkpoint as it is. Returns false if the lease had ended already. */
    public boolean abandon(Lease lease, Exit exit) throws SQLException {
        String sql = "UPDATE weft_run SET " + (exit.stepThrew ? "deadline = " + now + ", " : "")
                + "status = ?, error = ?, history = history || ?, alone = 0, updated = " + now + ", due = "
                + (exit.status == Status.READY ? now + " + " + exit.delay : "NULL")
                + ", stuck_on = substr(? || stuck_on, 1, " + REFUSALS * worker.length() + ")" + HOLDS
                + " RETURNING octet_length(history)";
        String refusal = exit.status == Status.STUCK ? worker : "";
        return database.writeAsWorker(connection -> {
            List<Integer> length = Sql.query(
                    connection,
                    sql,
                    row -> row.getInt(1),
                    exit.status,
                    exit.error,
                    exit.history,
                    refusal,
                    lease.id(),
                    lease.epoch());
            if (length.isEmpty()) {
                return false;
            }
            if (History.isFull(length.get(0))) {
                History.turnPages(connection, List.of(lease.id()));
            }
            if (exit.status == Status.FAILED) {
                Notices.tellParents(connection, List.of(lease.id()));
            }
            return true;
        });
    }
}
