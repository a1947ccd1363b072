package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Weft;
import dev.weft.durable.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Blocking
class CommandLineTest {
    private static final String SHOP = """
            import dev.weft.*; import dev.weft.durable.*;
            public class Shop {
              record Basket(String item) {}
              public static Snapshots snapshots() { return Snapshots.builder().allow(Basket.class).build(); }
              public static void register(Engine engine) { engine.register("order", Shop::order); }
              @Durable("order") @Suspends static Object order(Run run, String item) {
                Basket basket = new Basket(item);
                run.awaitSignal("paid", String.class);
                return basket;
              }
            }""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void listsShowsAndChecks(boolean sqlite) throws Exception {
        try (TestDatabase database = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres()) {
            Build current = Build.of(folder.resolve("current build"), "Shop", SHOP);
            Build edited = Build.of(folder.resolve("edited"), "Shop", SHOP.replace("paid", "settled"));
            try (var loader = current.load()) {
                Class<?> shop = loader.loadClass("Shop");
                Engine engine =
                        database.open((Snapshots) shop.getMethod("snapshots").invoke(null), Engine.Options.DEFAULT);
                shop.getMethod("register", Engine.class).invoke(null, engine);
                engine.start("order", "o\t1", "tea\u001b");
                while (engine.find("o\t1").orElseThrow().status() != RunInfo.Status.WAITING) {
                    Weft.sleep(Duration.ofMillis(5));
                }
            }
            String target = sqlite ? database.file().toString() : database.url;
            assertThat(weft(0, "list", target)).contains("o?1\torder\tWAITING\torder: paid");
            assertThat(weft(0, "list", target, "--status", "done,stuck")).hasLineCount(1);
            assertThat(weft(0, "show", target, "o\t1"))
                    .contains(
                            "order at \"paid\" in Run.awaitSignal, line 8",
                            "Basket basket = Basket(item=\"tea\\u001b\")");
            assertThat(weft(1, "show", target, "other")).contains("no run with the id other");
            assertThat(weft(
                            0,
                            "check",
                            target,
                            "Shop#snapshots",
                            "-cp",
                            current.classes().toString()))
                    .contains("can resume every");
            assertThat(weft(1, "check", target, "Shop", "-cp", current.classes().toString()))
                    .contains("Shop$Basket is not allowed");
            assertThat(weft(1, "check", target, "Shop", "-cp", current.classes().toString(), "--json"))
                    .contains("\"refused\":[{\"id\":\"o\\t1\"");
            assertThat(weft(
                            1,
                            "check",
                            target,
                            "Shop#snapshots",
                            "-cp",
                            edited.classes().toString()))
                    .contains("o?1: Cannot load: order at \"paid\": the method no longer has that label");
            assertThat(weft(
                            1,
                            "check",
                            target,
                            "Shop#missing",
                            "-cp",
                            edited.classes().toString()))
                    .contains("Cannot find Shop#missing");
            Build later = Build.of(
                    folder.resolve("later"),
                    "Shop",
                    SHOP.replace(
                            "return basket;",
                            "Thread packer = new Thread(); run.awaitSignal(\"packed\", String.class); return basket;"));
            assertThat(weft(
                            1,
                            "check",
                            target,
                            "Shop#snapshots",
                            "-cp",
                            later.classes().toString()))
                    .contains("Cannot store order at \"packed\", packer: a java.lang.Thread cannot be stored")
                    .contains("Runs that this build cannot resume: 1");
        }
    }

    @Test
    void anotherDatabaseIsLeftAlone() throws Exception {
        try (TestDatabase other = TestDatabase.sqlite(folder)) {
            other.sql("CREATE TABLE mine (n INT)");
            assertThat(weft(1, "check", other.file().toString(), "java.lang.Object"))
                    .contains("Cannot find an engine's tables");
            assertThat(other.sql("SELECT name FROM sqlite_schema")).containsExactly("mine");
        }
    }

    @Test
    void aMissingFileIsNotCreated() {
        Path missing = folder.resolve("typo.db");
        assertThat(weft(1, "list", missing.toString())).contains("typo.db is neither a file nor");
        assertThat(missing).doesNotExist();
        assertThat(weft(2)).contains("Usage: weft runs");
    }

    private static String weft(int status, String... args) {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true);
        assertThat(Main.execute(writer, writer, args)).as(text::toString).isEqualTo(status);
        return text.toString();
    }
}
