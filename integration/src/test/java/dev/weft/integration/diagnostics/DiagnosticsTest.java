package dev.weft.integration.diagnostics;

import static dev.weft.integration.tools.Workspace.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In a rejected source, each line that must be an error ends in a comment that quotes from the message. */
class DiagnosticsTest {
    private static final Path SOURCES =
            Path.of("src/test/resources/diagnostics").toAbsolutePath();
    private static final String MARKER = "// error: ";
    private static final Pattern ERROR = Pattern.compile("(?m)^.*\\.java:(\\d+): error: (.*)$");

    private Workspace work;

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PlainCallers", "Monitors", "Initialisers", "Declarations", "ImpliedCalls", "BrokenSource"})
    void misuseIsAnErrorOnItsLine(String name) throws IOException {
        Path source = SOURCES.resolve("rejected/" + name + ".java");
        var expected = new TreeMap<Integer, String>();
        List<String> lines = Files.readAllLines(source);
        for (int i = 0; i < lines.size(); i++) {
            int marker = lines.get(i).indexOf(MARKER);
            if (marker >= 0) {
                expected.put(i + 1, lines.get(i).substring(marker + MARKER.length()));
            }
        }

        String printed = work.compile("classes", source).refusal();

        Map<Integer, String> reported = errors(printed);
        assertThat(reported.keySet()).as(printed).containsExactlyElementsOf(expected.keySet());
        expected.forEach((line, text) -> assertThat(reported.get(line)).contains(text));
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void aRecordPatternCallsItsAccessors() throws IOException {
        misuseIsAnErrorOnItsLine("RecordPatterns");
    }

    @ParameterizedTest
    @ValueSource(strings = {"BlockingCode", "SuspendingCode", "JdkCode"})
    void properUseCompilesAndRuns(String name) throws Exception {
        work.compile("classes", SOURCES.resolve("accepted/" + name + ".java")).output();

        assertThat(work.java("-cp", Workspace.path("classes", CORE), name).output())
                .isEqualTo("ok\n");
    }

    @Test
    void marksAreReadFromClassFiles() throws IOException {
        Path library = work.write("Library.java", """
                public class Library {
                    public interface Source<T> { @dev.weft.Suspends T next(T after); }
                    public static class Names implements Source<String> { public String next(String s) { return s; } }
                    public static void later(@dev.weft.Blocking Runnable body) {}
                }
                """);
        work.compile("library", library).output();
        Path user = work.write("User.java", """
                class User {
                    void plain(Library.Names names) {
                        Library.later(() -> names.next("allowed"));
                        names.next("refused");
                    }
                }
                """);

        String printed = work.compile("classes", "-cp", Workspace.path(CORE, work.resolve("library")), user)
                .refusal();

        assertThat(errors(printed)).containsOnlyKeys(4);
        assertThat(printed).contains("Names.next suspends, but plain is a plain method");
    }

    @Test
    void methodThatGrowsTooLargeIsAnErrorAndLeavesNoClass() throws IOException {
        Path source = work.write("Large.java", """
                class Large {
                    @dev.weft.Suspends static void pause() {}

                    @dev.weft.Suspends static void huge(long a, long b) {
                %s    }
                }
                """.formatted("        pause(); a += b;\n".repeat(6000)));

        String printed = work.compile("classes", source).refusal();

        assertThat(errors(printed)).hasSize(1).allSatisfy((line, message) -> {
            assertThat(line).isBetween(4, 5);
            assertThat(message).contains("huge", "64 KB");
        });
        assertThat(work.resolve("classes/Large.class")).doesNotExist();
    }

    private static Map<Integer, String> errors(String printed) {
        var errors = new TreeMap<Integer, String>();
        ERROR.matcher(printed).results().forEach(error -> {
            String earlier = errors.put(Integer.valueOf(error.group(1)), error.group(2));
            assertThat(earlier).as("two errors on one line:%n%s", printed).isNull();
        });
        return errors;
    }
}
