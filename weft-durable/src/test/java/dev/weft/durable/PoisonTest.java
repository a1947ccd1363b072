package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A step halts its JVM each time that it is taken, beside runs that are slow enough to die with it. */
@Blocking
class PoisonTest {
    private static final List<String> NEIGHBOURS = List.of("a", "b", "z");
    private static final int HALTED = 137;
    private static volatile boolean poisonous;

    @TempDir
    Path folder;

    /** A worker, which exits with 0 once every run has ended. */
    public static void main(String[] args) throws IOException {
        poisonous = true;
        Engine engine = worker(new TestDatabase(args[0]));
        NEIGHBOURS.forEach(id -> engine.result(id));
        assertThatThrownBy(() -> engine.result("poison")).isInstanceOf(RunFailedException.class);
        System.exit(0);
    }

    private static Engine worker(TestDatabase database) {
        Engine engine = database.open(Snapshots.builder().build(), new Engine.Options(8, Duration.ofSeconds(2)));
        engine.register("render", PoisonTest::render);
        return engine;
    }

    @Durable("render")
    @Suspends
    static String render(Run run, Object unused) {
        try {
            return run.step("render", RetryPolicy.attempts(2), key -> {
                boolean poison = run.id().equals("poison");
                Weft.sleep(Duration.ofMillis(poison ? 50 : 200));
                if (poison && poisonous) {
                    System.out.println(key);
                    Runtime.getRuntime().halt(HALTED);
                }
                return key;
            });
        } catch (RuntimeException | Error thrown) {
            return "caught " + thrown;
        }
    }

    @Test
    void onSqlite() throws Exception {
        failsAlone(TestDatabase.sqlite(folder));
    }

    @Test
    @Tag("stress")
    void onPostgres() throws Exception {
        failsAlone(TestDatabase.postgres());
    }

    private void failsAlone(TestDatabase target) throws Exception {
        try (TestDatabase database = target) {
            Engine client = database.open(Snapshots.builder().build(), Engine.Options.DEFAULT);
            client.start("render", "poison", null);
            NEIGHBOURS.forEach(id -> client.start("render", id, null));
            List<String> keys = new ArrayList<>();
            for (int status = HALTED; status != 0; ) {
                assertThat(status).isEqualTo(HALTED);
                assertThat(keys).hasSizeLessThan(8);
                Process worker = Build.java(
                                Build.CLASS_PATH,
                                "-Dorg.sqlite.tmpdir=" + folder,
                                getClass().getName(),
                                database.url)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                keys.addAll(worker.inputReader().lines().toList());
                status = worker.waitFor();
            }
            RunInfo poison = client.find("poison").orElseThrow();
            assertThat(poison.error()).contains("died 3 times");
            assertThat(poison.place()).isEqualTo("render: render");
            assertThat(poison.attempts()).isZero();
            client.retry("poison");
            assertThat(keys)
                    .hasSizeGreaterThanOrEqualTo(5)
                    .containsOnly(worker(database).<String>result("poison"));
        }
    }
}
