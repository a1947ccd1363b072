package dev.weft.integration;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.runtime.AbiVersion;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Keeps the shape of the project deliberate: its public API, and the links between its pages. */
class StructureTest {
    private static final Path ROOT = Path.of("..");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]+)");

    static Stream<Path> modules() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT)) {
            return folders
                    .filter(folder -> folder.getFileName().toString().startsWith("weft-"))
                    .filter(folder -> Files.isDirectory(folder.resolve("src/main/java")))
                    .sorted()
                    .toList()
                    .stream();
        }
    }

    static Stream<Path> libraries() throws IOException {
        return modules().filter(module -> Files.exists(module.resolve("src/main/java/module-info.java")));
    }

    /** A module that is kept off the tests' class path lists its own. */
    static String classPathOf(Path module) {
        Path listed = module.resolve("target/classpath");
        return Files.exists(listed)
                ? module.resolve("target/classes") + File.pathSeparator + Subject.read(listed)
                : Javac.CLASS_PATH;
    }

    @ParameterizedTest
    @MethodSource("libraries")
    void publicApiIsAsListed(Path module) throws IOException {
        List<Path> api = publicClasses(module.resolve("target/classes")).stream()
                .filter(file -> !isAbi(file))
                .toList();
        assertListed(
                module.getFileName() + ".txt",
                signatures(api).filter(line -> !line.contains("$weft")),
                "If that is meant");
    }

    /** Users' jars link against these: the runtime packages, and the gateways of the API's suspending methods. */
    @Test
    void wovenAbiIsAsListed() throws IOException {
        List<String> lines = new ArrayList<>(List.of("version " + AbiVersion.CURRENT));
        for (Path module : libraries().toList()) {
            for (Path file : publicClasses(module.resolve("target/classes"))) {
                if (!isAbi(file) && !Files.readString(file, ISO_8859_1).contains("$weft")) {
                    continue; // It has no gateway, and javap is slow to start.
                }
                List<String> all = signatures(List.of(file)).toList();
                List<String> linked = all.stream()
                        .filter(line -> isAbi(file) || !line.startsWith(" ") || line.contains("$weft"))
                        .toList();
                if (isAbi(file) || linked.size() > 2) {
                    lines.addAll(linked);
                }
            }
        }
        assertListed(
                "woven-abi.txt",
                lines.stream(),
                "If classes woven by the last release would break, raise AbiVersion.CURRENT and Abi.VERSION. Then");
    }

    private static boolean isAbi(Path classFile) {
        return classFile.getParent().endsWith("runtime")
                || classFile.getParent().getParent().endsWith("runtime");
    }

    private static void assertListed(String name, Stream<String> lines, String advice) throws IOException {
        Path listing = ROOT.resolve("api").resolve(name);
        String actual = lines.collect(Collectors.joining("\n", "", "\n"));
        if (Boolean.getBoolean("api.update")) {
            Files.writeString(listing, actual);
        }
        assertThat(actual.lines())
                .as("The classes differ from %s. %s, run the tests with -Dapi.update", listing, advice)
                .containsExactlyElementsOf(Files.readAllLines(listing));
    }

    /** A final method that is inherited from a hidden class has no bridge, so reflection on it is refused. */
    @ParameterizedTest
    @MethodSource("libraries")
    void publicMethodsCanBeCalledByReflection(Path module) throws Exception {
        Path classes = module.resolve("target/classes");
        List<URL> urls = new ArrayList<>();
        for (String entry : classPathOf(module).split(File.pathSeparator, -1)) {
            urls.add(Path.of(entry).toUri().toURL());
        }
        try (var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (Path file : publicClasses(classes)) {
                String name = dotted(classes.relativize(file)).replaceFirst("\\.class$", "");
                assertThat(Class.forName(name, false, loader).getMethods())
                        .as("Methods of %s that hidden classes declare", name)
                        .filteredOn(method -> !method.isSynthetic())
                        .allMatch(method ->
                                Modifier.isPublic(method.getDeclaringClass().getModifiers()));
            }
        }
    }

    private static List<Path> publicClasses(Path classes) throws IOException {
        var descriptor =
                ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(classes.resolve("module-info.class"))));
        Set<String> exported = descriptor.exports().stream()
                .filter(export -> !export.isQualified())
                .map(ModuleDescriptor.Exports::source)
                .collect(Collectors.toSet());
        List<Path> files = new ArrayList<>();
        for (Path file : Subject.filesIn(classes)) {
            if (exported.contains(dotted(classes.relativize(file.getParent()))) && isPublic(file)) {
                files.add(file);
            }
        }
        return files;
    }

    private static Stream<String> signatures(List<Path> classes) {
        List<String> arguments =
                new ArrayList<>(classes.stream().map(Path::toString).sorted().toList());
        arguments.add(0, "-protected");
        var text = new StringWriter();
        int status = ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(new PrintWriter(text), new PrintWriter(text), arguments.toArray(String[]::new));
        assertThat(status).as(text.toString()).isZero();
        return text.toString()
                .lines()
                .filter(line -> !line.startsWith("Compiled from"))
                .map(line -> line.replace('/', '.').replaceAll("java\\.lang\\.(?=[A-Z])", ""));
    }

    /** Whether a class is public, and so is each that it is nested in. */
    private static boolean isPublic(Path file) throws IOException {
        var node = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(node, ClassReader.SKIP_CODE);
        String name = file.getFileName().toString();
        int nested = name.lastIndexOf('$');
        return (node.access & Opcodes.ACC_PUBLIC) != 0
                && (nested < 0 || isPublic(file.resolveSibling(name.substring(0, nested) + ".class")));
    }

    @Test
    void linksBetweenPagesLeadSomewhere() {
        List<Path> targets = Stream.concat(
                        Stream.of(ROOT.resolve("README.md")), Subject.filesIn(ROOT.resolve("docs")).stream())
                .filter(page -> page.toString().endsWith(".md"))
                .flatMap(page -> LINK.matcher(Subject.read(page).replaceAll("(?s)```.*?```", ""))
                        .results()
                        .map(link -> page.resolveSibling(link.group(1))))
                .toList();
        assertThat(targets).isNotEmpty().allSatisfy(target -> assertThat(target).exists());
    }

    private static String dotted(Path folder) {
        return folder.toString().replace(folder.getFileSystem().getSeparator(), ".");
    }
}
