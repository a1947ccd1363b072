package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits to the very call that a run is stored at, where the row remembers more of that call than its snapshot does. */
class DeployTest {
    private static final String SOURCE = """
            import dev.weft.*; import dev.weft.durable.*; import java.time.*;
            public class App {
              public static void register(Engine engine) {
                engine.register("renamed", App::renamed);
                engine.register("patient", App::patient);
                engine.register("counting", App::counting);
                engine.register("hurried", App::hurried);
                engine.register("retyped", App::retyped);
              }
              @Durable("renamed") @Suspends static Object renamed(Run run, Object in) { %s }
              @Durable("patient") @Suspends static Object patient(Run run, Object in) { %s }
              @Durable("counting") @Suspends static Object counting(Run run, Object in) throws Exception { %s }
              @Durable("hurried") @Suspends static Object hurried(Run run, Object in) { %s }
              @Durable("retyped") @Suspends static Object retyped(Run run, Object in) { %s }
            }""";

    private static URLClassLoader before;
    private static URLClassLoader after;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile(@TempDir Path builds) throws IOException {
        String first = SOURCE.formatted(
                "return run.awaitSignal(\"old\", String.class);",
                "return run.awaitSignal(\"go\", String.class, Duration.ofHours(1));",
                "run.transactionDo(\"count\", connection -> {}); throw new Exception();",
                "return run.awaitSignal(\"go\", String.class);",
                "return run.awaitSignal(\"go\", String.class);");
        String second = SOURCE.formatted(
                "return run.awaitSignal(\"new\", String.class);",
                "return run.awaitSignal(\"go\", String.class);",
                "return run.transaction(\"count\", connection -> 7);",
                "return run.awaitSignal(\"go\", String.class, Duration.ofHours(1));",
                "return run.awaitSignal(\"go\", Integer.class);");
        before = Build.of(builds.resolve("before"), "App", first).load();
        after = Build.of(builds.resolve("after"), "App", second).load();
    }

    @AfterAll
    static void unload() throws IOException {
        before.close();
        after.close();
    }

    @Test
    void aRenamedSignalWakesTheRun() {
        afterADeploy("renamed", engine -> {
            engine.signal("a", "new", "yes");
            assertThat(engine.<String>result("a")).isEqualTo("yes");
        });
    }

    @Test
    void aTimeoutThatWasRemovedDoesNotFire() {
        afterADeploy("patient", engine -> {
            Weft.sleep(Duration.ofDays(1));
            engine.signal("a", "go", "yes");
            assertThat(engine.<String>result("a")).isEqualTo("yes");
        });
    }

    @Test
    void aTimeoutThatWasAddedReachesARunThatIsAlreadyParked() {
        afterADeploy("hurried", engine -> {
            assertThat(engine.<String>result("a")).isNull();
            assertThat(Simulation.elapsed()).isEqualTo(Duration.ofMinutes(61));
        });
    }

    @Test
    void aSignalThatWasSetAsideIsTakenByCodeThatAwaitsItsType() {
        afterADeploy(
                "retyped",
                engine -> engine.signal("a", "go", 42),
                engine -> assertThat(engine.<Integer>result("a")).isEqualTo(42));
    }

    @Test
    void aTransactionThatHadNoResultIsNotGivenNull() {
        afterADeploy("counting", engine -> {
            engine.retry("a");
            Weft.sleep(Duration.ofMinutes(1));
            assertThat(engine.find("a").orElseThrow().error())
                    .contains("the call was to Run.transactionDo, and is now to Run.transaction");
        });
    }

    private interface Check {
        @Suspends
        void make(Engine engine);
    }

    private void afterADeploy(String workflow, Check check) {
        afterADeploy(workflow, engine -> {}, check);
    }

    private void afterADeploy(String workflow, Check setUp, Check check) {
        Simulation.run(1, scope -> {
            try (Engine engine = open(before)) {
                engine.start(workflow, "a", null);
                setUp.make(engine);
                Weft.sleep(Duration.ofMinutes(1));
            }
            try (Engine engine = open(after)) {
                check.make(engine);
            }
        });
    }

    private Engine open(ClassLoader build) {
        try {
            Class<?> app = build.loadClass("App");
            Snapshots.Builder snapshots = Snapshots.builder().allow(app);
            if (build == after) {
                snapshots.migrateLabel("renamed", "old", "new");
            }
            Engine engine = Engine.sqlite(folder.resolve("runs.db"), snapshots.build());
            app.getMethod("register", Engine.class).invoke(null, engine);
            return engine;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
