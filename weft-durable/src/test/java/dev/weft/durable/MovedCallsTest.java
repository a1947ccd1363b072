package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deploys that would repeat a step, wait for the wrong thing or lose a value, as an engine meets them. */
@SuppressWarnings("InlineFormatString")
class MovedCallsTest {
    private static final String SOURCE = """
            import dev.weft.*; import dev.weft.durable.*; import java.time.*; import java.util.*;
            public class App {
              record Order(%s) {}
              public static final List<String> KEYS = new ArrayList<>();
              public static Engine open(java.nio.file.Path file) {
                Engine engine = Engine.sqlite(file, Snapshots.builder().allow(Order.class)%s.build());
                engine.register("deployed", App::flow);
                return engine;
              }
              @Durable(value = "deployed", version = %d) @Suspends static Object flow(Run run, Object in) { %s }
            }""";
    private static final String CHARGE = "run.stepDo(\"charge\", key -> KEYS.add(key));";
    private static final String WAIT = "run.awaitSignal(\"go\", String.class);";

    @TempDir
    Path folder;

    private final List<URLClassLoader> builds = new ArrayList<>();

    @AfterEach
    void unload() throws IOException {
        for (URLClassLoader build : builds) {
            build.close();
        }
    }

    @Test
    void aMovedStepIsStuckUntilAMigrationSaysWhereToGoOn() throws Exception {
        Class<?> first = compile("", "", 1, CHARGE + WAIT + "return 1;");
        Class<?> moved = compile("", "", 1, WAIT + CHARGE + "return 2;");
        Class<?> migrated = compile(
                "",
                ".migrate(\"deployed\", 1, frame -> { frame.set(\"paid\", true); frame.resumeAt(frame.label()); })",
                2,
                "boolean paid = false;" + WAIT + "if (!paid)" + CHARGE + "return 3;");
        Simulation.run(1, scope -> {
            start(first);
            assertStuckOn(moved, "the call \"charge\" was passed and now lies ahead");
            assertThat(finish(migrated)).isEqualTo(3);
        });
        assertThat(Stream.of(first, moved, migrated).flatMap(app -> keys(app).stream()))
                .hasSize(1);
    }

    @Test
    void aLabelOnAWaitForSomethingElseIsRefused() throws Exception {
        Class<?> first = compile("", "", 1, "pause: " + WAIT + "return 1;");
        Class<?> other = compile("", "", 1, "pause: run.awaitSignal(\"stop\", String.class); return 2;");
        Simulation.run(1, scope -> {
            start(first);
            assertStuckOn(other, "the call was for \"go\", and is now for \"stop\"");
        });
    }

    @Test
    void anOlderWorkerLeavesARunWithAFieldThatItLacks() throws Exception {
        Class<?> older = compile("int price", "", 1, "Order o = new Order(100);" + WAIT + "return o.price();");
        Class<?> newer = compile(
                "int price, int off", "", 1, "Order o = new Order(100, 30);" + WAIT + "return o.price() - o.off();");
        Simulation.run(1, scope -> {
            start(newer);
            assertStuckOn(older, "the field off of App$Order is stored, and this code lacks it");
            assertThat(finish(newer)).isEqualTo(70);
        });
    }

    @Test
    void aRecordThatRejectsItsStoredValueLeavesTheRunStuck() throws Exception {
        String body = "Order o = new Order(100);" + WAIT + "return o.price();";
        Class<?> lenient = compile("int price", "", 1, body);
        Class<?> strict = compile(
                "int price) { Order { if (price > 50) throw new IllegalArgumentException(\"too dear\"); } } record X(",
                "",
                1,
                body);
        Simulation.run(1, scope -> {
            start(lenient);
            assertStuckOn(strict, "too dear");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run.sleep(\"rest\", Duration.ofHours(1));",
                "run.stepDo(\"rest\", RetryPolicy.attempts(2).backoff(Duration.ofHours(1), Duration.ofHours(1)), key -> { KEYS.add(key); throw new IllegalStateException(); });"
            })
    void aRunThatIsTakenToAnotherStepBeginsItUnderANewKey(String rest) throws Exception {
        Class<?> first = compile("", "", 1, CHARGE + rest + "return 1;");
        Class<?> second = compile(
                "",
                ".migrate(\"deployed\", 1, frame -> frame.resumeAt(\"refund\"))",
                2,
                CHARGE + "run.stepDo(\"refund\", key -> KEYS.add(key)); return 2;");
        Simulation.run(1, scope -> {
            start(first);
            assertThat(finish(second)).isEqualTo(2);
        });
        assertThat(keys(second)).hasSize(1).doesNotContainAnyElementsOf(keys(first));
    }

    @Suspends
    private void start(Class<?> app) {
        try (Engine engine = open(app)) {
            engine.start("deployed", "a", null);
            Weft.sleep(Duration.ofMinutes(1));
        }
    }

    @Suspends
    private void assertStuckOn(Class<?> app, String reason) {
        try (Engine engine = open(app)) {
            assertThat(engine.check())
                    .singleElement()
                    .satisfies(run -> assertThat(run.error()).contains(reason));
            engine.signal("a", "go", "yes");
            Weft.sleep(Duration.ofMinutes(1));
            assertThat(engine.find("a").orElseThrow().status()).isEqualTo(RunInfo.Status.STUCK);
        }
    }

    @Suspends
    private Object finish(Class<?> app) {
        try (Engine engine = open(app)) {
            Weft.sleep(Duration.ofHours(2));
            return engine.result("a");
        }
    }

    private Class<?> compile(String fields, String migrations, int version, String body) throws Exception {
        String source = SOURCE.formatted(fields, migrations, version, body);
        builds.add(Build.of(folder.resolve("v" + builds.size()), "App", source).load());
        return builds.get(builds.size() - 1).loadClass("App");
    }

    private Engine open(Class<?> app) {
        try {
            return (Engine) app.getMethod("open", Path.class).invoke(null, folder.resolve("runs.db"));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    @SuppressWarnings("unchecked")
    private static List<String> keys(Class<?> app) {
        try {
            return (List<String>) app.getField("KEYS").get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
