package dev.weft.integration.cli;

import static dev.weft.integration.cli.WeaveTest.weft;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.compiler.cli.Main;
import dev.weft.integration.tools.Outcome;
import dev.weft.integration.tools.Samples;
import dev.weft.integration.tools.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.io.TempDir;

class RunAndExplainTest {
    private Workspace work;

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
    }

    @Test
    void runPassesOnArgumentsAndTheExitStatus() throws Exception {
        work.write("any name.java", "\uFEFF" + """
                package deep.down;

                class Helper {}

                public class Echo {
                    public static void main(String[] args) {
                        var words = dev.weft.Generator.<String>of(out -> out.yieldAll(java.util.List.of(args)));
                        System.out.println(String.join("|", words) + " " + "\u4e16\u754c".length());
                        System.exit(7);
                    }
                }
                """.replace("\n", "\r\n"));

        Outcome run = run("any name.java", "--help", "--", "@any name.java", "", "-x");

        assertThat(run).isEqualTo(new Outcome(7, "--help|--|@any name.java||-x 2\n", ""));
    }

    @Test
    void anUncaughtExceptionEndsTheProgramAsUnderJava() throws Exception {
        work.write("Fails.java", """
                public class Fails {
                    public static void main(String[] args) {
                        Thread main = Thread.currentThread();
                        new Thread(() -> {
                            try { main.join(); } catch (InterruptedException e) { return; }
                            System.out.println("outlived main");
                        }).start();
                        throw new IllegalStateException("boom");
                    }
                }
                """);

        Outcome run = run("Fails.java");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEqualTo("outlived main\n");
        assertThat(run.err())
                .startsWith("Exception in thread \"main\" java.lang.IllegalStateException: boom\n"
                        + "\tat Fails.main(Fails.java:8)");
    }

    @Test
    void runFindsADurableMethodInAnotherClassOfTheFile() throws Exception {
        work.write("Stored.java", """
                import dev.weft.*;
                import dev.weft.durable.*;

                public class Stored {
                    public static void main(String[] args) {
                        Generator<Integer> numbers = Generator.of(Counter::count);
                        numbers.next();
                        byte[] bytes = Snapshots.builder().build().save(numbers);
                        Generator<Integer> loaded = Snapshots.builder().build().load(bytes);
                        System.out.println(loaded.next());
                    }
                }

                class Counter {
                    @Durable @Suspends static void count(Generator.Out<Integer> out) {
                        for (int n = 1; ; n++) out.yield(n);
                    }
                }
                """);

        assertThat(run("Stored.java").output()).isEqualTo("2\n");
    }

    @Test
    @EnabledForJreRange(minVersion = 25)
    void runsACompactSourceFile() throws Exception {
        work.write("Compact.java", """
                void main() {
                    IO.println(dev.weft.Generator.of(out -> out.yield("compact")).next());
                }
                """);

        assertThat(run("Compact.java").output()).isEqualTo("compact\n");
    }

    @Test
    void badSourcesGetOneClearMessage() throws IOException {
        Path latin = Files.write(work.resolve("Latin.java"), new byte[] {'/', '/', (byte) 0xE9, '\n'});
        Path misuse = work.write("Misuse.java", Samples.NUMBERS.replace("@Suspends", ""));

        for (String command : new String[] {"run", "explain"}) {
            assertThat(weft(command, "Absent.java").refusal())
                    .isEqualTo("weft: cannot read Absent.java: no such file or folder\n");
            assertThat(weft(command, work.resolve("")).refusal())
                    .hasLineCount(1)
                    .contains("cannot read");
            assertThat(weft(command, latin).refusal()).endsWith("Latin.java is not UTF-8 text\n");
            assertThat(weft(command, misuse).refusal()).contains("Misuse.java:10: error: Out.yield suspends");
        }
        assertThat(weft("run", work.write("Empty.java", "")).refusal()).contains("has no class with a method");
    }

    @Test
    void badUsageShowsTheUsage() {
        for (Outcome outcome : new Outcome[] {weft(), weft("knit"), weft("run"), weft("weave", "in")}) {
            assertThat(outcome.status()).isEqualTo(2);
            assertThat(outcome.err()).containsAnyOf("Usage: weft", "Did you mean");
        }
        assertThat(weft("weave", "--help").output()).contains("--stress");
    }

    @Test
    void explainListsPointsWithWhatTheySave() throws IOException {
        assertThat(weft("explain", work.write("Numbers.java", Samples.NUMBERS)).output())
                .isEqualTo("""
                Numbers.upTo(int, Generator.Out)
                  line 10: Generator.Out.yield saves Numbers this, int last, Generator.Out out, int n
                """);
        assertThat(weft("explain", work.write("Plain.java", "class Plain {}")).output())
                .startsWith("Nothing in ");
    }

    private Outcome run(String... arguments) throws Exception {
        Stream<String> start = Stream.of("-cp", Workspace.TEST_CLASS_PATH, Main.class.getName(), "run");
        return work.java(Stream.concat(start, Stream.of(arguments)).toArray());
    }
}
