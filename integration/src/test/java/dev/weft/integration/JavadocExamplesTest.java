package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles the examples in every module's Javadoc. {@code docs/architecture.md} gives the convention. */
class JavadocExamplesTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?s)<pre>\\{@code\\R(.*?)\\R *\\* }</pre>");
    private static final Pattern PACKAGE = Pattern.compile("(?m)^package ([\\w.]+);");
    private static final List<String> IMPORTED = List.of(
            "dev.weft",
            "dev.weft.sync",
            "java.io",
            "java.net",
            "java.nio.file",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.function");

    @ParameterizedTest
    @MethodSource("dev.weft.integration.StructureTest#modules")
    void examplesCompile(Path module) {
        List<String> sources = sourcesOfExamplesIn(module).toList();
        if (!sources.isEmpty()) {
            Javac.withPlugin(sources, "-classpath", StructureTest.classPathOf(module));
        }
    }

    @Test
    void examplesAreFound() throws IOException {
        assertThat(StructureTest.modules().flatMap(JavadocExamplesTest::sourcesOfExamplesIn))
                .anyMatch(source -> source.contains("class ChannelExample"))
                .anyMatch(source -> source.contains("class SimulationExample"));
    }

    @Test
    void brokenExampleIsRejected() {
        String source = wrap("Broken", "dev.weft", "Weft.noSuchMethod();");
        assertThatThrownBy(() -> Javac.withPlugin(List.of(source))).hasMessageContaining("noSuchMethod");
    }

    private static Stream<String> sourcesOfExamplesIn(Path module) {
        return Subject.filesIn(module.resolve("src/main/java")).stream()
                .flatMap(JavadocExamplesTest::sourcesOfExamples);
    }

    /** Each example becomes a class that is named after its file and line, so that an error says where it is. */
    private static Stream<String> sourcesOfExamples(Path file) {
        String text = Subject.read(file);
        String type = file.getFileName().toString().replaceAll("\\.java$|-", "");
        return EXAMPLE.matcher(text)
                .results()
                .map(example -> wrap(
                        type + "ExampleAtLine"
                                + text.substring(0, example.start()).lines().count(),
                        PACKAGE.matcher(text)
                                .results()
                                .findFirst()
                                .orElseThrow()
                                .group(1),
                        example.group(1).replaceAll("(?m)^ *\\* ?", "")));
    }

    private static String wrap(String name, String documentedPackage, String code) {
        String imports = Stream.concat(IMPORTED.stream(), Stream.of(documentedPackage))
                .map(imported -> "import " + imported + ".*;\n")
                .collect(Collectors.joining("", "import dev.weft.sync.Semaphore;\n", ""));
        String members = code.startsWith("@") ? code : "@Suspends void example() throws Exception {\n" + code + "\n}";
        return imports + "public class " + name + " {\n" + members + "\n}\n";
    }
}
