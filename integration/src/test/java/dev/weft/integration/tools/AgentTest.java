package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.COMPILER;
import static dev.weft.integration.tools.Workspace.CORE;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -javaagent:weft-compiler.jar}. */
class AgentTest {
    private Workspace work;
    private String agent;

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
        agent = "-javaagent:" + agentJar();
    }

    @Test
    void weavesWhatEclipseCompiled() throws Exception {
        Path accepted = Path.of("src/test/resources/diagnostics/accepted").toAbsolutePath();
        var arguments = new ArrayList<Object>(List.of("-jar", Workspace.downloaded("ecj"), "-17", "-nowarn"));
        arguments.addAll(List.of("-proc:none", "-cp", CORE, "-d", "out", accepted));
        work.java(arguments.toArray()).output();

        for (String program : List.of("SuspendingCode", "BlockingCode", "JdkCode")) {
            assertThat(work.java(agent, "-cp", path("out", CORE), program)).isEqualTo(new Outcome(0, "ok\n", ""));
        }
    }

    @Test
    void weavesASourceFileThatJavaRuns() throws Exception {
        work.write("Single.java", """
                import dev.weft.*;

                public class Single {
                    public static void main(String[] args) {
                        Generator.<Integer>of(out -> new Helper().count(out)).forEach(System.out::println);
                    }
                }

                class Helper {
                    @Suspends void count(Generator.Out<Integer> out) {
                        for (int n = 1; n <= 3; n++) out.yield(n);
                    }
                }
                """);

        assertThat(work.java(agent, "-cp", CORE, "Single.java")).isEqualTo(new Outcome(0, Samples.COUNTED, ""));
    }

    @Test
    void aSourceFileIsStillChecked() throws Exception {
        work.write("Numbers.java", Samples.NUMBERS.replace("@Suspends", "").replace("package lib;", ""));

        assertThat(work.java(agent, "-cp", CORE, "Numbers.java").refusal()).contains("upTo is a plain method");
    }

    @Test
    void leavesWovenClassesAndLibrariesAlone() throws Exception {
        work.compile("out", work.write("Numbers.java", Samples.NUMBERS)).output();
        Path user = work.write("User.java", """
                public class User {
                    public static void main(String[] args) {
                        var numbers = dev.weft.Generator.<Integer>of(out -> new lib.Numbers().upTo(3, out));
                        org.assertj.core.api.Assertions.assertThat(numbers.stream().toList()).hasSize(3);
                        System.out.println(new com.google.gson.Gson().toJson(java.util.List.of(1)));
                    }
                }
                """);
        String classPath = path(work.resolve("out"), Workspace.TEST_CLASS_PATH);
        work.compilePlain("out", "-cp", classPath, user).output();

        assertThat(work.java(agent, "-cp", classPath, "User")).isEqualTo(new Outcome(0, "[1]\n", ""));
    }

    @Test
    void aMissingOptionalTypeIsNoObstacle() throws Exception {
        String app = Samples.APP.replace("class App {", """
                class App {
                    interface Extra { void run(); }
                    static void unused() { Extra extra = () -> {}; }
                """);
        work.compilePlain("out", work.write("App.java", app), work.write("Numbers.java", Samples.NUMBERS))
                .output();
        Files.delete(work.resolve("out/app/App$Extra.class"));

        assertThat(work.java(agent, "-cp", path("out", CORE), "app.App"))
                .isEqualTo(new Outcome(0, Samples.COUNTED, ""));
    }

    /** The published jar, or before it is packaged a jar that only points to its parts. */
    private Path agentJar() throws IOException {
        if (!COMPILER.contains(File.pathSeparator)) {
            return Path.of(COMPILER);
        }
        var manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", "dev.weft.compiler.agent.WeftAgent");
        manifest.getMainAttributes()
                .putValue(
                        "Class-Path",
                        Arrays.stream(COMPILER.split(File.pathSeparator))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(work.resolve("agent.jar")), manifest).close();
        return work.resolve("agent.jar");
    }
}
