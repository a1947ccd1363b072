package dev.weft.integration.tools;

import dev.weft.Generator;
import dev.weft.compiler.javac.WeftPlugin;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A folder in which a test does what a user would: writes files, and runs javac, java and other commands. */
public final class Workspace {
    public static final String TEST_CLASS_PATH = System.getProperty("java.class.path");
    public static final Path CORE = locationOf(Generator.class);

    /** The compiler's jar; or, before it is packaged, its classes with the libraries that the jar will hold. */
    public static final String COMPILER = Files.isRegularFile(locationOf(WeftPlugin.class))
            ? locationOf(WeftPlugin.class).toString()
            : path(Stream.concat(
                            Stream.of(locationOf(WeftPlugin.class)),
                            Arrays.stream(TEST_CLASS_PATH.split(File.pathSeparator))
                                    .filter(entry -> entry.matches(".*[/\\\\](asm|picocli)-[^/\\\\]*\\.jar")))
                    .toArray());

    private final Path root;

    /** The name has a space in it, so that every test tries that. */
    public Workspace(Path temporary) throws IOException {
        root = Files.createDirectories(temporary.resolve("my work"));
    }

    public static String path(Object... entries) {
        return Arrays.stream(entries).map(Object::toString).collect(Collectors.joining(File.pathSeparator));
    }

    public static Path locationOf(Class<?> member) {
        try {
            return Path.of(
                    member.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new AssertionError(e);
        }
    }

    /** A tool that the build fetched. These stay off the test class path, where javac would run their processors. */
    public static Path downloaded(String name) {
        return Path.of("target", "tools", name + ".jar").toAbsolutePath();
    }

    public static Path jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    public Path write(String name, String text) throws IOException {
        Files.createDirectories(resolve(name).getParent());
        return Files.writeString(resolve(name), text);
    }

    /** The files below a folder, by relative name. Bytes are held as text, so that maps can be compared. */
    public Map<String, String> contents(String folder) throws IOException {
        var contents = new TreeMap<String, String>();
        try (var paths = Files.walk(resolve(folder))) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                contents.put(
                        resolve(folder).relativize(file).toString().replace('\\', '/'),
                        Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return contents;
    }

    /** Runs one of the JDK's tools in this JVM, where javac always finds the plug-in. Paths must be absolute. */
    public static Outcome tool(String name, Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = ToolProvider.findFirst(name)
                .orElseThrow()
                .run(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        strings(arguments).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    /** Compiles into a folder against core, with the plug-in. */
    public Outcome compile(String folder, Object... arguments) {
        var all = new ArrayList<Object>(List.of("-d", resolve(folder), "-cp", CORE, "-processorpath", COMPILER));
        all.addAll(List.of(arguments));
        return tool("javac", all.toArray());
    }

    /** Compiles as a build that knows nothing of Weft does. */
    public Outcome compilePlain(String folder, Object... arguments) {
        var all = new ArrayList<Object>(List.of("-d", resolve(folder), "-cp", CORE, "-proc:none", WeftPlugin.OFF));
        all.addAll(List.of(arguments));
        return tool("javac", all.toArray());
    }

    /** Starts a new JVM. */
    public Outcome java(Object... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<Object>(List.of(jdkTool("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(List.of(arguments));
        return run(Map.of(), command.toArray());
    }

    /** Starts javac in a new JVM, which has nothing of Weft on its own class path. */
    public Outcome javac(Object... arguments) throws IOException, InterruptedException {
        var command = new ArrayList<Object>(List.of(jdkTool("javac"), "-J-XX:TieredStopAtLevel=1"));
        command.addAll(List.of(arguments));
        return run(Map.of(), command.toArray());
    }

    /** Runs a command in this folder, on the JDK that runs the tests. */
    public Outcome run(Map<String, String> environment, Object... command) throws IOException, InterruptedException {
        Path out = Files.createTempFile(root.getParent(), "out", ".txt");
        Path err = Files.createTempFile(root.getParent(), "err", ".txt");
        var builder = new ProcessBuilder(strings(command))
                .directory(root.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            process.getOutputStream().close();
            return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static List<String> strings(Object[] values) {
        return Arrays.stream(values).map(Object::toString).toList();
    }
}
