package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import dev.weft.runtime.AbiVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs Commons Lang's own suite on the original jar and on the stress-woven one, and compares test by test. {@code
 * -Dlang.classes=REGEX} runs a part; most of the time goes on the {@code FastDateParser} tests.
 */
@Tag("stress")
class LangSuiteTest {
    private static final Path WORK = Path.of("target/lang-suite").toAbsolutePath();

    /** The tests that pass only on the original, by a part of their id, each with a part of its failure. */
    private static final Map<String, String> ACCOUNTED_FOR = Map.of(
            // It holds every method that reflection finds to a naming rule, and so meets the synthetic entry points.
            "testStringUtilsCharSequenceContract", "$weft" + AbiVersion.CURRENT + "(");

    @Test
    void everyDifferenceIsAccountedFor() throws Exception {
        Path stressed = WORK.resolve("classes");
        Program.jarOf(StringUtils.class).stressed().writeTo(stressed);

        Properties before;
        Properties after;
        try (var original = Run.start("original", Javac.CLASS_PATH);
                var rewritten = Run.start("stressed", stressed + File.pathSeparator + Javac.CLASS_PATH)) {
            before = original.outcomes();
            after = rewritten.outcomes();
        }

        var differences = new TreeMap<String, String>();
        for (String test : before.stringPropertyNames()) {
            String outcome = after.getProperty(test, "not run");
            if (before.getProperty(test).equals(SuiteRunner.PASSED) != outcome.equals(SuiteRunner.PASSED)) {
                differences.put(test, outcome);
            }
        }
        int passed = Collections.frequency(after.values(), SuiteRunner.PASSED);
        System.out.printf(
                "Commons Lang: %d of %d pass under stress; %d differ%n", passed, after.size(), differences.size());
        ACCOUNTED_FOR.forEach((test, failure) -> differences
                .entrySet()
                .removeIf(
                        each -> each.getKey().contains(test) && each.getValue().contains(failure)));

        assertThat(differences).isEmpty();
        assertThat(after.size()).as("tests run").isGreaterThan(1).isEqualTo(before.size());
        assertThat(passed).as("tests passed").isGreaterThan(after.size() * 9 / 10);
    }

    /** The suite, in a JVM of its own. */
    private record Run(Process jvm, Path results, Path log) implements AutoCloseable {
        static Run start(String name, String classPath) throws IOException, ClassNotFoundException {
            Path suite = Workspace.locationOf(Class.forName("org.apache.commons.lang3.AbstractLangTest"));
            Path results = WORK.resolve(name + ".properties");
            Path log = WORK.resolve(name + ".log");
            var command = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx512m", // this and the next three are what the suite's own build passes
                    "--add-opens=java.base/java.lang=ALL-UNNAMED",
                    "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                    "--add-opens=java.base/java.util=ALL-UNNAMED",
                    "-cp",
                    classPath,
                    SuiteRunner.class.getName(),
                    suite.toString(),
                    System.getProperty("lang.classes", ".*Test"),
                    results.toString());
            command.directory(WORK.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
            return new Run(command.start(), results, log);
        }

        Properties outcomes() throws IOException, InterruptedException {
            assertThat(jvm.waitFor()).as("exit status; see " + log).isZero();
            var outcomes = new Properties();
            try (var in = Files.newInputStream(results)) {
                outcomes.load(in);
            }
            return outcomes;
        }

        @Override
        public void close() {
            jvm.destroyForcibly();
        }
    }
}
