package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.COMPILER;
import static dev.weft.integration.tools.Workspace.CORE;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways of calling javac by hand. */
class JavacTest {
    private Workspace work;
    private Path app;
    private Path numbers;

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
        app = work.write("src/one/app/App.java", Samples.APP);
        numbers = work.write("src/two/lib/Numbers.java", Samples.NUMBERS);
    }

    @Test
    void weavesWithoutAWarning() throws Exception {
        Path marked = work.write("Marked.java", "@interface Foreign {} @Foreign class Marked {}");

        Outcome compiled = work.javac(
                "-Xlint:all", "-Werror", "-cp", CORE, "-processorpath", COMPILER, "-d", "out", app, numbers, marked);

        assertThat(compiled).isEqualTo(new Outcome(0, "", ""));
        assertRuns("out");
    }

    @Test
    void weavesBesideTheSourcesWhenThereIsNoOutputFolder() throws Exception {
        work.javac("-g:none", "-cp", CORE, "-processorpath", COMPILER, app, numbers)
                .output();

        assertRuns(path("src/one", "src/two"));
    }

    @Test
    void weavesSourcesThatJavacFindsByItself() throws Exception {
        work.compile("out", "-implicit:class", "-sourcepath", work.resolve("src/two"), app)
                .output();

        assertRuns("out");
    }

    @Test
    void weavesSeveralModulesAtOnce() throws Exception {
        work.write("src/one/module-info.java", "module one { requires two; }");
        work.write("src/two/module-info.java", "module two { requires transitive dev.weft; exports lib; }");

        work.javac("-p", CORE, "-processorpath", COMPILER, "--module-source-path", "src", "-m", "one,two", "-d", "out")
                .output();

        assertThat(work.java("-p", path(CORE, "out"), "-m", "one/app.App").output())
                .isEqualTo(Samples.COUNTED);
    }

    @Test
    void weavesOneModule() throws Exception {
        Path module = work.write("src/module-info.java", "module whole { requires dev.weft; }");

        work.javac("-p", CORE, "-processorpath", COMPILER, "-d", "out", module, app, numbers)
                .output();

        assertThat(work.java("-p", path(CORE, "out"), "-m", "whole/app.App").output())
                .isEqualTo(Samples.COUNTED);
    }

    @Test
    void oneFileAgainstAJarEqualsAFullBuild() throws IOException {
        work.compile("full", app, numbers).output();
        work.compile("library", numbers).output();
        Workspace.tool("jar", "cf", work.resolve("library.jar"), "-C", work.resolve("library"), ".")
                .output();

        work.compile("part", "-cp", path(CORE, work.resolve("library.jar")), app)
                .output();

        assertThat(work.contents("part/app")).isEqualTo(work.contents("full/app"));
    }

    @Test
    void classesThatDoNotSuspendAreByteIdentical() throws IOException {
        Path plain = work.write("Plain.java", """
                import java.util.*;

                public class Plain implements Comparable<Plain> {
                    record Pair(int left, String right) {}
                    enum Colour { RED { @Override public String toString() { return "red"; } } }

                    public int compareTo(Plain other) { return 0; }

                    @dev.weft.Blocking
                    void waits(List<String> names) {
                        names.forEach(name -> new lib.Numbers().upTo(name.length(), null));
                        names.sort(Comparator.comparing(String::length));
                    }
                }
                """);
        work.compile("with", "-g", plain, numbers).output();
        work.compilePlain("without", "-g", plain, numbers).output();

        var with = work.contents("with");
        var without = work.contents("without");
        assertThat(with.remove("lib/Numbers.class")).isNotNull().isNotEqualTo(without.remove("lib/Numbers.class"));
        assertThat(with).hasSize(4).isEqualTo(without);
    }

    @Test
    void withoutItsProcessorThePluginSaysWhatToChange() throws IOException {
        assertThat(work.compile("out", "-proc:none", numbers).refusal())
                .contains("Numbers.java:6", "remove -proc:none");
        assertThat(work.resolve("out/lib/Numbers.class")).doesNotExist();
    }

    @Test
    void toldTheOutputFolderItNeedsNoProcessor() throws Exception {
        work.compile("out", "-proc:none", "-Xplugin:Weft output=" + work.resolve("out"), app, numbers)
                .output();

        assertRuns("out");
    }

    @Test
    void withoutThePluginTheProgramSaysWhatToAdd() throws Exception {
        work.compilePlain("out", app, numbers).output();

        Outcome run = work.java("-cp", path("out", CORE), "app.App");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("compiled without weft-compiler", "annotationProcessorPaths");
    }

    @Test
    void aLaterProcessorStillSeesEveryAnnotation() throws Exception {
        String processors = path(COMPILER, greedyProcessor());

        String printed = work.javac("-cp", CORE, "-processorpath", processors, "-d", "out", app, numbers)
                .output();

        assertThat(printed).isEqualTo("dev.weft.Suspends\n");
        assertRuns("out");
    }

    @Test
    void afterAProcessorThatClaimsEverythingTheBuildFailsAndLeavesNoUnwovenClass() throws Exception {
        String processors = path(greedyProcessor(), COMPILER);

        String printed = work.javac("-cp", CORE, "-processorpath", processors, "-d", "out", app, numbers)
                .refusal();

        assertThat(printed).contains("Put weft-compiler first", "1 error");
        assertThat(work.contents("").keySet()).noneMatch(name -> name.startsWith("out/"));
    }

    @Test
    void anUnwovenOverrideThatHasABridgeIsAPlainFrame() throws Exception {
        Path base = work.write("Echo.java", """
                import dev.weft.*;

                public class Echo<T> {
                    @Suspends public T say(T word, Generator.Out<T> out) { out.yield(word); return word; }

                    public static void main(String[] args) throws Exception {
                        var echo = (Echo<String>) Class.forName("Loud").getConstructor().newInstance();
                        Generator.<String>of(out -> out.yield(echo.say("a", out))).forEach(System.out::println);
                    }
                }
                """);
        Path override = work.write("Loud.java", """
                public class Loud extends Echo<String> {
                    public String say(String word, dev.weft.Generator.Out<String> out) {
                        return super.say(word, out) + "!";
                    }
                }
                """);
        work.compile("out", base).output();
        work.compilePlain("out", "-cp", path(CORE, work.resolve("out")), override)
                .output();

        Outcome run = work.java("-cp", path("out", CORE), "Echo");

        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("Cannot yield through Loud.say(Loud.java:3)");
    }

    @Test
    void anUnwovenDefaultMethodIsAPlainFrameAboveALambdaWithBridges() throws Exception {
        Path library = work.write("Voice.java", """
                public interface Voice<T> {
                    @dev.weft.Suspends String say(T word);

                    @dev.weft.Suspends default String shout(T word) { return say(word) + "!"; }
                }
                """);
        Path user = work.write("Both.java", """
                import dev.weft.*;

                interface Words { @Suspends String say(String word); }

                public interface Both extends Voice<String>, Words {
                    static void main(String[] args) {
                        Generator.<String>of(out -> {
                            Both both = word -> { out.yield(word); return word; };
                            ((Words) both).say("a");
                            ((Voice<String>) both).say("b");
                            out.yield(both.shout("c"));
                        }).forEach(System.out::println);
                    }
                }
                """);
        work.compilePlain("out", library).output();
        work.compile("out", "-cp", path(CORE, work.resolve("out")), user).output();

        Outcome run = work.java("-cp", path("out", CORE), "Both");

        assertThat(run.out().lines()).containsExactly("a", "b");
        assertThat(run.err()).contains("Cannot yield through Voice.shout(Voice.java:4)");
    }

    @Test
    void withoutThePluginABodyThatIsNoLambdaKeepsItsThread() throws Exception {
        Path source = work.write("Waits.java", """
                import dev.weft.*;

                public class Waits implements SuspendingSupplier<String, RuntimeException> {
                    public String get() { Weft.sleep(java.time.Duration.ofMillis(1)); return "woken"; }

                    public static void main(String[] args) { System.out.println(Weft.call(new Waits())); }
                }
                """);
        work.compilePlain("out", source).output();

        Outcome run = work.java("-cp", path("out", CORE), "Waits");

        assertThat(run.output()).isEqualTo("woken\n");
    }

    /** Builds a processor that prints and claims every annotation, and returns its folder. */
    private String greedyProcessor() throws IOException {
        Path processor = work.write("Greeter.java", """
                import java.util.Set;
                import javax.annotation.processing.*;
                import javax.lang.model.element.TypeElement;

                @SupportedAnnotationTypes("*")
                public class Greeter extends AbstractProcessor {
                    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
                        annotations.forEach(System.out::println);
                        return true;
                    }
                }
                """);
        work.compilePlain("greeter", processor).output();
        work.write("greeter/META-INF/services/javax.annotation.processing.Processor", "Greeter");
        return "greeter";
    }

    private void assertRuns(String classes) throws Exception {
        assertThat(work.java("-cp", path(classes, CORE), "app.App").output()).isEqualTo(Samples.COUNTED);
    }
}
