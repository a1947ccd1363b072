package dev.weft.durable.store;

import dev.weft.durable.store.Rows.NewRun;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schedules. A tick's run is created in the transaction that moves {@code next_tick} past it, so exactly once. */
public final class Schedules {
    /**
     * A schedule, without its input.
     *
     * @param catchUp for how many milliseconds a missed tick is still given a run
     * @param nextTick the first tick that has not been dealt with
     */
    public record Schedule(
            String name,
            String cron,
            String zone,
            String workflow,
            long catchUp,
            boolean skipsOverlap,
            long nextTick,
            @Nullable String lastRun) {}

    /** A schedule, and the time at which it was read. */
    public record Reading(Schedule schedule, long now) {}

    private static final String COLUMNS = "name, cron, zone, workflow, catch_up, skips_overlap, next_tick, last_run";

    private final Database database;

    public Schedules(Database database) {
        this.database = database;
    }

    /** Creates or replaces a schedule. If its ticks are the same as before, it keeps those that are still to be dealt with. */
    public void put(Schedule schedule, byte[] input) throws SQLException {
        String sql = "INSERT INTO weft_schedule (" + COLUMNS + ", input) " + """
                VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?) ON CONFLICT (name) DO UPDATE SET
                  cron = excluded.cron, zone = excluded.zone, workflow = excluded.workflow, input = excluded.input,
                  catch_up = excluded.catch_up, skips_overlap = excluded.skips_overlap,
                  next_tick = CASE WHEN weft_schedule.cron = excluded.cron AND weft_schedule.zone = excluded.zone
                    THEN weft_schedule.next_tick ELSE excluded.next_tick END""";
        database.upgrade();
        database.write(connection -> Sql.update(
                connection,
                sql,
                schedule.name,
                schedule.cron,
                schedule.zone,
                schedule.workflow,
                schedule.catchUp,
                schedule.skipsOverlap ? 1 : 0,
                schedule.nextTick,
                input));
    }

    public boolean remove(String name) throws SQLException {
        database.upgrade();
        return database.write(connection -> Sql.update(connection, "DELETE FROM weft_schedule WHERE name = ?", name))
                > 0;
    }

    /** In the order of their names. */
    public List<Schedule> all() throws SQLException {
        return Schema.queryLatest(database, "SELECT " + COLUMNS + " FROM weft_schedule ORDER BY name", Schedules::read);
    }

    /** The schedules of these workflows that are next to tick, the soonest first. */
    public List<Reading> soonest(List<String> workflows, int limit) throws SQLException {
        String sql = "SELECT " + COLUMNS + ", " + database.now() + " AS now FROM weft_schedule WHERE workflow IN "
                + Sql.marks(workflows) + " ORDER BY next_tick LIMIT ?";
        return database.readAsWorker(connection ->
                Sql.query(connection, sql, row -> new Reading(read(row), row.getLong("now")), workflows, limit));
    }

    /** Starts runs with these ids and moves the schedule on, unless it has changed since it was read. */
    public boolean tick(Schedule schedule, List<String> ids, long nextTick) throws SQLException {
        String advance = "UPDATE weft_schedule SET next_tick = ? WHERE name = ? AND next_tick = ? AND cron = ?"
                + " AND zone = ? RETURNING workflow, input";
        return database.writeAsWorker(connection -> {
            List<Map.Entry<String, byte[]>> advanced = Sql.query(
                    connection,
                    advance,
                    row -> Map.entry(row.getString("workflow"), Sql.bytes(row, "input")),
                    nextTick,
                    schedule.name,
                    schedule.nextTick,
                    schedule.cron,
                    schedule.zone);
            if (advanced.isEmpty() || (schedule.skipsOverlap && isUnfinished(connection, schedule.lastRun))) {
                return false;
            }
            String workflow = advanced.get(0).getKey();
            byte[] input = advanced.get(0).getValue();
            Sql.batch(
                    connection,
                    Runs.insert(database.now()),
                    ids.stream()
                            .map(id -> Runs.values(new NewRun(id, workflow, input, 0), null, false))
                            .toList());
            String remember = "UPDATE weft_schedule SET last_run = ? WHERE name = ?";
            Sql.update(connection, remember, ids.get(ids.size() - 1), schedule.name);
            return true;
        });
    }

    private static boolean isUnfinished(Connection connection, @Nullable String id) throws SQLException {
        String sql = "SELECT 1 FROM weft_run WHERE id = ? AND status NOT IN " + Runs.ENDED;
        return id != null && !Sql.query(connection, sql, row -> 1, id).isEmpty();
    }

    private static Schedule read(ResultSet row) throws SQLException {
        return new Schedule(
                row.getString("name"),
                row.getString("cron"),
                row.getString("zone"),
                row.getString("workflow"),
                row.getLong("catch_up"),
                row.getInt("skips_overlap") != 0,
                row.getLong("next_tick"),
                row.getString("last_run"));
    }
}
