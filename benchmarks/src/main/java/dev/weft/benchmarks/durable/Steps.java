package dev.weft.benchmarks.durable;

import com.zaxxer.hikari.HikariDataSource;
import dev.dbos.transact.DBOS;
import dev.dbos.transact.config.DBOSConfig;
import dev.dbos.transact.workflow.Workflow;
import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import java.util.Arrays;
import java.util.Collections;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;

/**
 * Steps a second against DBOS Transact, on one PostgreSQL with its default durability: both commit once for each step,
 * and wait for the disk. Each caller starts a workflow of trivial steps, waits for its result, and repeats. DBOS runs it
 * on the caller's thread, which is its fastest way, and has a connection for each caller.
 */
public final class Steps {
    private static final int WARM_UP_ROUNDS = 5;
    private static final int ROUNDS = 3;
    private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(Long.getLong("seconds", 1));

    /** DBOS finds workflows through an interface. */
    public interface Counter {
        int count(int steps);
    }

    /** The workflow, for DBOS. */
    public record DbosCounter(DBOS dbos) implements Counter {
        @Override
        @Workflow(name = "count")
        public int count(int steps) {
            int total = 0;
            for (int i = 0; i < steps; i++) {
                int one = dbos.runStep(() -> 1, "add");
                total += one;
            }
            return total;
        }
    }

    private Steps() {}

    @Durable("count")
    @Suspends
    static int count(Run run, int steps) {
        int total = 0;
        for (int i = 0; i < steps; i++) {
            int one = run.step("add", key -> 1);
            total += one;
        }
        return total;
    }

    @Blocking
    @SuppressWarnings("removal") // Makes sure that DBOS opens no port.
    public static void main(String[] args) throws Exception {
        try (HikariDataSource forWeft = pool(args[0], 10);
                HikariDataSource forDbos = pool(args[0], 66);
                Engine engine = Engine.postgres(forWeft);
                DBOS dbos = new DBOS(
                        DBOSConfig.defaults("steps").withDataSource(forDbos).withAdminServer(false))) {
            engine.register("count", Steps::count);
            Counter counter = dbos.registerProxy(Counter.class, new DbosCounter(dbos));
            dbos.launch();
            IntUnaryOperator weft = steps -> {
                String id = UUID.randomUUID().toString();
                engine.start("count", id, steps);
                return engine.<Integer>result(id);
            };
            for (int round = 0; round < WARM_UP_ROUNDS; round++) {
                measure(weft, 32, 10);
                measure(counter::count, 32, 10);
            }
            System.out.println("callers  steps a run   Weft/s   DBOS/s  ratio");
            for (int[] load : new int[][] {{1, 10}, {1, 100}, {8, 10}, {64, 10}, {64, 100}}) {
                double[] ours = new double[ROUNDS];
                double[] theirs = new double[ROUNDS];
                for (int round = 0; round < ROUNDS; round++) {
                    ours[round] = measure(weft, load[0], load[1]);
                    theirs[round] = measure(counter::count, load[0], load[1]);
                }
                System.out.printf(
                        "%7d %12d %8.0f %8.0f %6.1f%n",
                        load[0], load[1], median(ours), median(theirs), median(ours) / median(theirs));
            }
        }
    }

    private static double measure(IntUnaryOperator workflow, int callers, int steps) throws Exception {
        long start = System.nanoTime();
        Callable<Long> caller = () -> {
            long done = 0;
            while (System.nanoTime() - start < ROUND_NANOS) {
                done += workflow.applyAsInt(steps);
            }
            return done;
        };
        var threads = Executors.newFixedThreadPool(callers);
        try {
            long done = 0;
            for (Future<Long> each : threads.invokeAll(Collections.nCopies(callers, caller))) {
                done += each.get();
            }
            return done * 1e9 / (System.nanoTime() - start);
        } finally {
            threads.shutdown();
        }
    }

    static double median(double[] samples) {
        return Arrays.stream(samples).sorted().toArray()[samples.length / 2];
    }

    private static HikariDataSource pool(String url, int size) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(size);
        return pool;
    }
}
