package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.weft.Blocking;
import dev.weft.SuspendingRunnable;
import dev.weft.Weft;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Workers in processes of their own are killed with SIGKILL while runs, signals, children and ticks keep arriving. On PostgreSQL there are
 * three; one is also frozen past its lease, and the server is crashed if {@code WEFT_TEST_POSTGRES_RESTART} has a command
 * for that.
 */
@Blocking
@DisabledOnOs(OS.WINDOWS)
class CrashTest {
    private static final int RUNS_PER_FAMILY = 3;

    private final Random random = new Random(1);
    private final List<Process> workers = new ArrayList<>();
    private TestDatabase database;

    @TempDir
    Path folder;

    @AfterEach
    void stop() throws Exception {
        for (Process worker : workers) {
            worker.destroyForcibly().waitFor();
        }
        if (database != null) {
            database.close();
        }
    }

    @Test
    void sqliteSurvivesAFewKills() throws Exception {
        survive(TestDatabase.sqlite(folder), 1, 30, 3);
    }

    @Test
    void postgresSurvivesAFewKills() throws Exception {
        survive(TestDatabase.postgres(), 3, 30, 3);
    }

    @Test
    @Tag("stress")
    void sqliteSurvivesTwoHundredKills() throws Exception {
        survive(TestDatabase.sqlite(folder), 1, 1_000, 200);
    }

    @Test
    @Tag("stress")
    void postgresSurvivesTwoHundredKills() throws Exception {
        survive(TestDatabase.postgres(), 3, 1_000, 200);
    }

    private void survive(TestDatabase target, int workerCount, int runs, int kills) throws Exception {
        database = target;
        database.sql("CREATE TABLE ledger (entry TEXT, key TEXT)");
        Engine client = database.open(Snapshots.builder().build(), Engine.Options.DEFAULT);
        ScheduleInfo.Options everyTick = ScheduleInfo.Options.DEFAULT.withCatchUp(Duration.ofDays(1));
        client.schedule("tick", "* * * * * *", ZoneOffset.UTC, "entry", null, everyTick);
        Instant firstTick = client.schedules().get(0).nextTick();
        while (workers.size() < workerCount) {
            workers.add(launch());
        }
        int midRun = 0;
        for (int kill = 0; kill < kills; kill++) {
            for (int run = kill * runs / kills; run < (kill + 1) * runs / kills; run++) {
                feed(client, run);
            }
            while (count("status = 'RUNNING'") == 0 && count("status <> 'DONE'") > 0) {
                Weft.sleep(Duration.ofMillis(5));
            }
            Weft.sleep(Duration.ofMillis(random.nextInt(300)));
            int victim = random.nextInt(workerCount);
            if (workerCount > 1 && kill % 50 == 1) {
                freeze(workers.get(victim));
            } else if (workerCount > 1 && kill % 100 == 2 && System.getenv("WEFT_TEST_POSTGRES_RESTART") != null) {
                execute("sh", "-c", System.getenv("WEFT_TEST_POSTGRES_RESTART"));
            }
            assertThat(workers.get(victim).isAlive()).isTrue();
            workers.get(victim).destroyForcibly().waitFor();
            midRun += count("status = 'RUNNING'") > 0 ? 1 : 0;
            workers.set(victim, launch());
        }

        List<String> expected = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            assertThat(client.<Integer>result("run" + run)).isEqualTo(3 * run + 3);
            for (int round = 0; round < CrashWorker.ROUNDS; round++) {
                expected.add("run" + run + " " + round + " " + (run + round));
            }
        }
        for (int run = 0; run < runs; run += RUNS_PER_FAMILY) {
            String id = "family" + run;
            assertThat(client.<Integer>result(id)).isEqualTo(CrashWorker.hashOfNotes(id));
            for (int round = 0; round < CrashWorker.ROUNDS; round++) {
                expected.addAll(List.of(id + " " + round + " a", id + " " + round + " b"));
            }
        }
        Instant handled = client.schedules().get(0).nextTick();
        client.unschedule("tick");
        assertThat(handled).isAfter(firstTick);
        for (Instant tick = firstTick;
                tick.isBefore(handled) || client.find("tick@" + tick).isPresent();
                tick = tick.plusSeconds(1)) {
            expected.add(client.<String>result("tick@" + tick));
        }
        assertThat(count("status <> 'DONE'")).isZero();
        assertThat(database.sql("SELECT run FROM weft_state UNION ALL SELECT run FROM weft_value"))
                .isEmpty();
        assertThat(database.sql("SELECT entry FROM ledger").stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
        assertThat(database.sql("SELECT key FROM ledger")).doesNotHaveDuplicates();
        assertThat(database.sql("SELECT run FROM weft_signal WHERE payload IS NOT NULL"))
                .isEmpty();
        System.out.println(runs + " runs survived " + kills + " kills, " + midRun + " of them with runs in progress");
        assertThat(midRun).isPositive();
    }

    private void feed(Engine client, int run) {
        String id = "run" + run;
        insist(() -> client.start("ledger", id, 20 + random.nextInt(100)));
        if (run % RUNS_PER_FAMILY == 0) {
            insist(() -> client.start("family", "family" + run, 20 + random.nextInt(100)));
        }
        for (int round = 0; round < CrashWorker.ROUNDS; round++) {
            int number = round;
            insist(() -> client.signal(id, "pay", run + number, "payment " + number));
        }
    }

    /** After the server's restart, the pool has dead connections. Every call here may be repeated. */
    private static void insist(SuspendingRunnable<RuntimeException> call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (DatabaseException e) {
                Weft.sleep(Duration.ofMillis(50));
            }
        }
    }

    private int count(String condition) throws SQLException {
        return Integer.parseInt(
                database.sql("SELECT count(*) FROM weft_run WHERE " + condition).get(0));
    }

    /** It wakes to find its runs taken, and goes on for a while as a stale worker. */
    private static void freeze(Process worker) throws Exception {
        execute("sh", "-c", "kill -STOP " + worker.pid());
        Weft.sleep(CrashWorker.LEASE.plusSeconds(1));
        execute("sh", "-c", "kill -CONT " + worker.pid());
        Weft.sleep(Duration.ofMillis(500));
    }

    private static void execute(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        assertThat(process.waitFor()).as(() -> String.join(" ", command)).isZero();
    }

    private Process launch() throws IOException {
        Path log = folder.resolve("workers.log");
        Process worker = Build.java(
                        Build.CLASS_PATH, "-Dorg.sqlite.tmpdir=" + folder, CrashWorker.class.getName(), database.url)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        assertThat(worker.inputReader().readLine())
                .as(() -> contentOf(log.toFile()))
                .isEqualTo("working");
        return worker;
    }
}
