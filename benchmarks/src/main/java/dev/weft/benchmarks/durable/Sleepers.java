package dev.weft.benchmarks.durable;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.Snapshots;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;

/** Puts a million runs to sleep on SQLite, and shows the heap that is then in use. Run it with {@code -Xmx256m}. */
public final class Sleepers {
    private static final int RUNS = Integer.getInteger("runs", 1_000_000);
    private static final int STARTERS = 256;
    private static final Engine.Options OPTIONS = new Engine.Options(STARTERS, Engine.Options.DEFAULT.lease());

    private Sleepers() {}

    @Durable("nap")
    @Suspends
    static int nap(Run run, int number) {
        run.sleep("nap", Duration.ofDays(30));
        return number;
    }

    @Blocking
    public static void main(String[] args) throws Exception {
        Path file = Path.of(args[0], "sleepers.db");
        long start = System.nanoTime();
        try (Engine engine = Engine.sqlite(file, Snapshots.builder().build(), OPTIONS)) {
            engine.register("nap", Sleepers::nap);
            Weft.run(scope -> {
                for (int starter = 0; starter < STARTERS; starter++) {
                    int first = starter;
                    scope.launch(() -> {
                        for (int number = first; number < RUNS; number += STARTERS) {
                            engine.start("nap", "run " + number, number);
                        }
                    });
                }
            });
            while (asleep(file) < RUNS) {
                Weft.sleep(Duration.ofMillis(500));
            }
            double seconds = (System.nanoTime() - start) / 1e9;
            System.gc();
            var heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
            System.out.printf(
                    "%,d runs asleep after %.0f s; %d MB of a %d MB heap in use; %d bytes a run on disk%n",
                    RUNS, seconds, heap.getUsed() >> 20, heap.getMax() >> 20, Files.size(file) / RUNS);
        }
    }

    private static int asleep(Path file) throws SQLException {
        try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                var statement = connection.createStatement();
                var count = statement.executeQuery("SELECT count(*) FROM weft_run WHERE status = 'WAITING'")) {
            count.next();
            return count.getInt(1);
        }
    }
}
