package dev.weft.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles source text against the test class path, which holds every Weft library. */
final class Javac {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private static final Pattern PUBLIC_TYPE =
            Pattern.compile("(?m)^public (?:\\w+ )*?(?:class|interface|record|enum) (\\w+)");

    private Javac() {}

    /** Compiles as a user's build does: javac finds the plug-in on the processor path. */
    static Program withPlugin(List<String> sources, String... options) {
        return compile(sources, options, true);
    }

    /** Compiles as a build that knows nothing of Weft does. */
    static Program plain(List<String> sources, String... options) {
        return compile(sources, options, false);
    }

    /** The name of the public top-level type in a source text. */
    static String publicType(String source) {
        Matcher matcher = PUBLIC_TYPE.matcher(source);
        if (!matcher.find()) {
            throw new AssertionError("No public top-level type in:\n" + source);
        }
        return matcher.group(1);
    }

    private static Program compile(List<String> sources, String[] options, boolean plugin) {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        try (var files = javac.getStandardFileManager(null, null, UTF_8);
                var output = new Scratch()) {
            var arguments = new ArrayList<>(List.of("-d", output.path().toString(), "-classpath", CLASS_PATH));
            arguments.addAll(plugin ? List.of("-processorpath", CLASS_PATH) : List.of("-proc:none"));
            arguments.addAll(List.of(options));
            var messages = new StringWriter();
            List<JavaFileObject> units = sources.stream().map(Javac::unit).toList();
            if (!javac.getTask(messages, plugin ? files : withoutPlugins(files), null, arguments, null, units)
                    .call()) {
                throw new Rejected(messages.toString());
            }
            return Program.read(output.path());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In process, javac would find the plug-in through its own class loader, whatever the processor path says. */
    private static JavaFileManager withoutPlugins(JavaFileManager files) {
        return new ForwardingJavaFileManager<>(files) {
            @Override
            public ClassLoader getClassLoader(Location location) {
                return ClassLoader.getPlatformClassLoader();
            }
        };
    }

    private static JavaFileObject unit(String source) {
        URI name = URI.create("string:///" + publicType(source) + ".java");
        return new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return source;
            }
        };
    }

    /** The sources did not compile. The message is what javac printed. */
    static final class Rejected extends AssertionError {
        private static final long serialVersionUID = 1;

        Rejected(String messages) {
            super(messages);
        }
    }

    private record Scratch(Path path) implements AutoCloseable {
        Scratch() throws IOException {
            this(Files.createTempDirectory("weft"));
        }

        @Override
        public void close() throws IOException {
            try (var paths = Files.walk(path)) {
                for (Path each : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(each);
                }
            }
        }
    }
}
