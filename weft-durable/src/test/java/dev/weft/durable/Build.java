package dev.weft.durable;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/** A real compilation with the plug-in, as a user's build does it. {@code errors} is empty if it succeeded. */
record Build(Path classes, String errors) {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    static Build of(Path folder, String name, String source, String... options) throws IOException {
        Path classes = Files.createDirectories(folder.resolve("classes"));
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        var arguments = new ArrayList<>(
                List.of("-d", classes.toString(), "-classpath", CLASS_PATH, "-processorpath", CLASS_PATH));
        arguments.addAll(List.of(options));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (var files = javac.getStandardFileManager(null, null, UTF_8)) {
            var messages = new StringWriter();
            boolean compiled = javac.getTask(messages, files, null, arguments, null, files.getJavaFileObjects(file))
                    .call();
            return new Build(classes, compiled ? "" : messages.toString());
        }
    }

    static String resource(String name) throws IOException {
        try (var in = Build.class.getResourceAsStream("/" + name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    URLClassLoader load() throws IOException {
        assertThat(errors).isEmpty();
        return new URLClassLoader(new URL[] {classes.toUri().toURL()}, Build.class.getClassLoader());
    }

    /** Runs a class in a JVM of its own, and returns what it printed. */
    String run(String... mainAndArguments) throws IOException, InterruptedException {
        assertThat(errors).isEmpty();
        Process process = java(classes + File.pathSeparator + CLASS_PATH, mainAndArguments)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        return printed;
    }

    static ProcessBuilder java(String classPath, String... arguments) {
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                classPath));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
