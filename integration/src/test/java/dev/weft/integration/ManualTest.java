package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles and runs every {@code java} block of the README and {@code docs/}. A block is a whole program, and a
 * {@code text} block right after it is its exact output. The page on Spring quotes the example service instead.
 */
class ManualTest {
    private static final Path ROOT = Path.of("..");
    private static final Path SPRING = ROOT.resolve("docs/spring.md");
    private static final Pattern BLOCK =
            Pattern.compile("(?ms)^( *)```java *\n(.*?)^ *``` *$(?:\\s*?^ *```text *\n(.*?)^ *``` *$)?");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([\\w.]+);");

    @ParameterizedTest(name = "{0}")
    @MethodSource("samples")
    void sampleRunsAsShown(Sample sample) {
        String printed;
        try {
            printed = Javac.withPlugin(List.of(sample.source())).run(sample.mainClass());
        } catch (AssertionError e) {
            throw new AssertionError(sample + ": " + e.getMessage(), e);
        }
        if (sample.output() != null) {
            assertThat(printed).as(sample.place()).isEqualTo(sample.output());
        }
    }

    /** The service's own tests compile and run what is quoted. */
    @Test
    void springSamplesAreQuotedFromTheExampleService() {
        String service = Subject.filesIn(ROOT.resolve("example-service/src/main/java")).stream()
                .map(file -> Subject.read(file).replaceAll("\\s+", " "))
                .collect(Collectors.joining());
        assertThat(samplesIn(SPRING))
                .isNotEmpty()
                .allMatch(sample -> service.contains(sample.source().strip().replaceAll("\\s+", " ")));
    }

    static Stream<Sample> samples() {
        return Stream.of("README.md", "docs")
                .map(ROOT::resolve)
                .flatMap(path -> Subject.filesIn(path).stream())
                .filter(file -> file.toString().endsWith(".md") && !file.equals(SPRING))
                .flatMap(ManualTest::samplesIn);
    }

    private static Stream<Sample> samplesIn(Path page) {
        String text = Subject.read(page).replace("\r\n", "\n");
        return BLOCK.matcher(text).results().map(block -> {
            long line = text.substring(0, block.start()).lines().count() + 1;
            int indent = block.group(1).length();
            String output = block.group(3) == null ? null : block.group(3).indent(-indent);
            return new Sample(ROOT.relativize(page) + ":" + line, block.group(2).indent(-indent), output);
        });
    }

    record Sample(String place, String source, String output) {
        String mainClass() {
            var declared = PACKAGE.matcher(source);
            return (declared.find() ? declared.group(1) + "." : "") + Javac.publicType(source);
        }

        @Override
        public String toString() {
            return place;
        }
    }
}
