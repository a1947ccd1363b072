package dev.weft.benchmarks.durable;

import dev.weft.Blocking;
import dev.weft.SuspendingRunnable;
import dev.weft.durable.Engine;
import dev.weft.durable.RunInfo.Status;
import dev.weft.durable.RunQuery;
import dev.weft.durable.Snapshots;
import java.time.Duration;

/**
 * Times an operator's queries among a million runs of ten workflows. Most are done, a tenth are waiting, one in a thousand
 * has failed, and one has 10,000 children. They are copies of one run's row. Each argument is a {@link Target}.
 */
public final class Lists {
    private static final int RUNS = Integer.getInteger("runs", 1_000_000);
    private static final int ROUNDS = 3;

    private Lists() {}

    @Blocking
    public static void main(String[] args) throws Exception {
        for (String where : args) {
            try (Target target = new Target(where, Snapshots.builder().build())) {
                Engine engine = target.engine;
                engine.start("first", "parent", null);
                target.execute("""
                        WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < {runs})
                        INSERT INTO weft_run (id, workflow, nonce, status, created, updated, state, error, parent)
                        SELECT 'order-' || (1000000000 + n), 'flow ' || n % 10, nonce,
                          CASE WHEN n % 1000 = 7 THEN 'FAILED' WHEN n % 100 < 10 THEN 'WAITING' ELSE 'DONE' END,
                          created - {runs} + n, updated, state, CASE WHEN n % 1000 = 7 THEN 'IOException: down' END,
                          CASE WHEN n % 100 = 50 THEN id END
                        FROM weft_run, numbers""".replace("{runs}", "" + RUNS));
                if (!target.isSqlite()) {
                    target.execute("VACUUM ANALYZE weft_run"); // As autovacuum would have, long before.
                }
                RunQuery all = RunQuery.all();
                String halfway = (System.currentTimeMillis() - RUNS / 2) + ":order";
                time(target, "first page", () -> engine.list(all));
                time(target, "a page halfway", () -> engine.list(all.after(halfway)));
                time(
                        target,
                        "failed runs of one workflow",
                        () -> engine.list(all.workflow("flow 7").status(Status.FAILED)));
                time(target, "older than ten minutes", () -> engine.list(all.olderThan(Duration.ofMinutes(10))));
                time(target, "overdue, of which there are none", () -> engine.list(all.status(Status.OVERDUE)));
                time(target, "a page of children", () -> engine.list(all.childrenOf("parent")));
                time(target, "a search that finds one", () -> engine.list(all.containing("1000000123")));
                time(target, "counts", () -> engine.counts());
                time(target, "history", () -> engine.history("order-1000000123"));
                time(target, "a purge that finds nothing", () -> engine.purge(Duration.ofDays(30)));
            }
        }
    }

    @Blocking
    private static void time(Target target, String what, SuspendingRunnable<RuntimeException> query) {
        double[] millis = new double[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            query.run();
            millis[round] = (System.nanoTime() - start) / 1e6;
        }
        System.out.printf("%-10s %-34s %8.1f ms%n", target.name, what, Steps.median(millis));
    }
}
