package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs Commons Lang's own suite on the original jar and on the stress-woven one, and compares test by test. */
@Tag("stress")
class LangSuiteTest {
    private static final Path WORK = Path.of("target/lang-suite").toAbsolutePath();

    /** The tests whose outcome may differ, by a part of their id, each with the reason. */
    private static final Map<String, String> ACCOUNTED_FOR = Map.of();

    @Test
    void everyDifferenceIsAccountedFor() throws Exception {
        Path stressed = WORK.resolve("classes");
        Program.jarOf(StringUtils.class).stressed().writeTo(stressed);

        Properties before = runSuite("original", Javac.CLASS_PATH);
        Properties after = runSuite("stressed", stressed + File.pathSeparator + Javac.CLASS_PATH);

        var differences = new TreeMap<String, String>();
        for (String test : before.stringPropertyNames()) {
            String was = before.getProperty(test);
            String is = after.getProperty(test, "not run");
            if (was.equals(SuiteRunner.PASSED) != is.equals(SuiteRunner.PASSED)) {
                differences.put(test, was + " became " + is);
            }
        }
        long passed = after.values().stream().filter(SuiteRunner.PASSED::equals).count();
        System.out.printf(
                "Commons Lang: %d of %d pass under stress; %d differ%n", passed, after.size(), differences.size());
        differences.keySet().removeIf(test -> ACCOUNTED_FOR.keySet().stream().anyMatch(test::contains));

        assertThat(passed).isGreaterThan(9000);
        assertThat(differences).isEmpty();
    }

    private static Properties runSuite(String name, String classPath) throws Exception {
        Path results = WORK.resolve(name + ".properties");
        Path log = WORK.resolve(name + ".log");
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m", // this and the next three are what the suite's own build passes
                        "--add-opens=java.base/java.lang=ALL-UNNAMED",
                        "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
                        "--add-opens=java.base/java.util=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        SuiteRunner.class.getName(),
                        Program.locationOf(Class.forName("org.apache.commons.lang3.AbstractLangTest"))
                                .toString(),
                        results.toString())
                .directory(WORK.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(jvm.waitFor()).as("exit status; see " + log).isZero();
        } finally {
            jvm.destroyForcibly();
        }
        var outcomes = new Properties();
        try (var in = Files.newInputStream(results)) {
            outcomes.load(in);
        }
        return outcomes;
    }
}
