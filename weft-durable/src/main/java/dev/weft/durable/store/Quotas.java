package dev.weft.durable.store;

import dev.weft.durable.store.Leases.Queue;
import dev.weft.durable.store.Leases.Take;
import dev.weft.durable.store.Rows.Claim;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The limits on workflows. A limited workflow's runs are claimed in a transaction that holds its row of {@code
 * weft_limit}, so the limits hold across workers.
 *
 * <p>For the rate, that row lists the recent starts. Those in the same {@link #SLICES slice} of the period are counted
 * together, at the time of the last, which keeps the list short and errs only towards starting later.
 */
public final class Quotas {
    private static final int SLICES = 32;

    /** {@code Integer.MAX_VALUE} is no limit. */
    public record Quota(int concurrency, int starts, long periodMillis) {}

    /**
     * What a workflow's limits allow now.
     *
     * @param places how many more of its runs may execute
     * @param starts how many of those may be new
     * @param refill the milliseconds until an earlier start stops counting, or {@code Long.MAX_VALUE}
     */
    public record Allowance(int places, int starts, long refill) {}

    private record Starts(long time, int count) {}

    /** A quota, and the starts that still count against it, oldest first. */
    private record Usage(Quota quota, List<Starts> recent, long now) {}

    private final Database database;
    private final Leases leases;

    public Quotas(Database database, Leases leases) {
        this.database = database;
        this.leases = leases;
    }

    /** Sets a workflow's limits, or with null removes them. Recent starts count against the new rate. */
    public void set(String workflow, @Nullable Quota quota) throws SQLException {
        String put = """
                INSERT INTO weft_limit (workflow, concurrency, starts, period) VALUES (?, ?, ?, ?) ON CONFLICT (workflow)
                DO UPDATE SET concurrency = excluded.concurrency, starts = excluded.starts, period = excluded.period""";
        database.upgrade();
        database.write(connection -> quota == null
                ? Sql.update(connection, "DELETE FROM weft_limit WHERE workflow = ?", workflow)
                : Sql.update(connection, put, workflow, quota.concurrency, quota.starts, quota.periodMillis));
    }

    public Map<String, Quota> all() throws SQLException {
        Map<String, Quota> all = new TreeMap<>();
        Schema.queryLatest(
                        database, "SELECT * FROM weft_limit", row -> Map.entry(row.getString("workflow"), quota(row)))
                .forEach(entry -> all.put(entry.getKey(), entry.getValue()));
        return all;
    }

    /** Other workers may use it up before this one claims. */
    public Allowance allowance(String workflow) throws SQLException {
        // A run whose lease has lapsed needs a place to be taken over.
        String live = " AND (due IS NULL OR due > " + database.now() + ")";
        return database.readAsWorker(connection ->
                allowance(connection, usage(connection, workflow), same -> countRunning(same, workflow, live)));
    }

    /** Claims as many of these runs, which are all of one workflow, as its limits allow. */
    public List<Claim> claim(String workflow, List<Take> takes) throws SQLException {
        return database.writeAsWorker(connection -> {
            // This is a statement of its own, so that the next ones see what the lock's last holder did.
            Sql.query(
                    connection,
                    "SELECT 1 FROM weft_limit WHERE workflow = ?" + database.forUpdate(),
                    row -> 1,
                    workflow);
            Usage usage = usage(connection, workflow);
            Allowance allowance = allowance(connection, usage, same -> {
                int ended = endLapsedLeases(same, workflow);
                return countRunning(same, workflow, "") - ended;
            });
            List<Claim> claims = new ArrayList<>();
            for (Take take : takes) {
                int count = Math.min(take.count(), allowance.places - claims.size());
                count = take.queue() == Queue.NEW ? Math.min(count, allowance.starts) : count;
                List<Claim> found = count <= 0
                        ? List.of()
                        : leases.claim(connection, List.of(new Take(workflow, take.queue(), count)));
                if (take.queue() == Queue.NEW && !found.isEmpty() && usage.quota.starts < Integer.MAX_VALUE) {
                    record(connection, workflow, usage, new Starts(found.get(0).now(), found.size()));
                }
                claims.addAll(found);
            }
            return claims;
        });
    }

    private Usage usage(Connection connection, String workflow) throws SQLException {
        String sql = "SELECT *, " + database.now() + " AS now FROM weft_limit WHERE workflow = ?";
        return Sql.query(connection, sql, Quotas::usage, workflow).stream()
                .findFirst()
                .orElse(new Usage(new Quota(Integer.MAX_VALUE, Integer.MAX_VALUE, 0), List.of(), 0));
    }

    private static Usage usage(ResultSet row) throws SQLException {
        Quota quota = quota(row);
        long now = row.getLong("now");
        List<Starts> recent = Stream.of(row.getString("recent").split(" ", -1))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.split(":", -1))
                .map(parts -> new Starts(Long.parseLong(parts[0]), Integer.parseInt(parts[1])))
                .filter(starts -> starts.time + quota.periodMillis > now)
                .toList();
        return new Usage(quota, recent, now);
    }

    private static Quota quota(ResultSet row) throws SQLException {
        return new Quota(row.getInt("concurrency"), row.getInt("starts"), row.getLong("period"));
    }

    /** Their places are about to go to other runs, so a worker that was only late must not renew them. */
    private int endLapsedLeases(Connection connection, String workflow) throws SQLException {
        String sql = "UPDATE weft_run SET lease_epoch = lease_epoch + 1 WHERE id IN (SELECT id FROM weft_run"
                + " WHERE workflow = ? AND status = 'RUNNING' AND due <= " + database.now() + database.skipLocked()
                + ")";
        return Sql.update(connection, sql, workflow);
    }

    private static int countRunning(Connection connection, String workflow, String condition) throws SQLException {
        String sql = "SELECT count(*) FROM weft_run WHERE workflow = ? AND status = 'RUNNING'" + condition;
        return Sql.query(connection, sql, row -> row.getInt(1), workflow).get(0);
    }

    private static Allowance allowance(Connection connection, Usage usage, Database.Work<Integer> executing)
            throws SQLException {
        int places = usage.quota.concurrency;
        if (places < Integer.MAX_VALUE) {
            places -= executing.run(connection);
        }
        int starts = usage.quota.starts
                - usage.recent.stream().mapToInt(Starts::count).sum();
        long refill = usage.recent.isEmpty()
                ? Long.MAX_VALUE
                : usage.recent.get(0).time + usage.quota.periodMillis - usage.now;
        return new Allowance(Math.max(0, places), Math.max(0, starts), refill);
    }

    private static void record(Connection connection, String workflow, Usage usage, Starts latest) throws SQLException {
        List<Starts> recent = new ArrayList<>(usage.recent);
        long slice = Math.max(1, usage.quota.periodMillis / SLICES);
        boolean merges = !recent.isEmpty() && recent.get(recent.size() - 1).time / slice == latest.time / slice;
        recent.add(new Starts(latest.time, latest.count + (merges ? recent.remove(recent.size() - 1).count : 0)));
        String text =
                recent.stream().map(starts -> starts.time + ":" + starts.count).collect(Collectors.joining(" "));
        Sql.update(connection, "UPDATE weft_limit SET recent = ? WHERE workflow = ?", text, workflow);
    }
}
