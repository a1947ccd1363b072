package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A class with a {@code @Suspends static void run()} that calls {@code probe.Probe}, which prints a trace. The trace
 * of its unwoven classes, where nothing suspends, is the right answer for every woven form.
 */
final class Subject {
    static final Path RESOURCES = Path.of("src/test/resources");

    private static final String DRIVER = """
            import dev.weft.Generator;
            import probe.Probe;

            public class Driver {
                public static void main(String[] args) throws Exception {
                    try (Generator<String> pauses = Generator.of(out -> {
                        Probe.out = out;
                        SUBJECT.run();
                    })) {
                        for (String pause : pauses) System.out.println(pause);
                    }
                }

                @dev.weft.Blocking
                public static class Direct {
                    public static void main(String[] args) throws Exception {
                        SUBJECT.run();
                    }
                }
            }
            """;

    private final List<String> sources = new ArrayList<>();
    private final Program plain;
    private final String expected;

    Subject(String source) {
        sources.add(source);
        sources.add(DRIVER.replace("SUBJECT", Javac.publicType(source)));
        filesIn(RESOURCES.resolve("rewriting/support")).forEach(file -> sources.add(read(file)));
        plain = Javac.plain(sources, "-g");
        expected = plain.run("Driver$Direct");
    }

    List<String> sources() {
        return sources;
    }

    Program plain() {
        return plain;
    }

    String expected() {
        return expected;
    }

    /** Here the driver prints each pause, so an equal trace also shows that each one reached it. */
    void assertSameTraceSuspending(Program woven) {
        assertThat(woven.run("Driver")).isEqualTo(expected);
    }

    void assertSameTraceUnderStress() {
        assertThat(plain.stressed().run("Driver$Direct")).isEqualTo(expected);
    }

    static List<Path> filesIn(Path folder) {
        try (var paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
