package dev.weft.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.compiler.model.ClassFileResolver;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.weave.Weaver;
import dev.weft.integration.tools.Workspace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Class files in memory, to weave and to run.
 *
 * @param classes the bytes of each class, by internal name
 */
record Program(Map<String, byte[]> classes) {
    /** The classes below a folder. */
    static Program read(Path root) throws IOException {
        var classes = new TreeMap<String, byte[]>();
        try (var paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                String name = root.relativize(path).toString().replace('\\', '/');
                if (name.endsWith(".class") && !name.startsWith("META-INF") && !name.equals("module-info.class")) {
                    classes.put(name.substring(0, name.length() - ".class".length()), Files.readAllBytes(path));
                }
            }
        }
        return new Program(classes);
    }

    /** The classes of the jar that a class came from. */
    static Program jarOf(Class<?> member) throws IOException {
        try (var jar = FileSystems.newFileSystem(Workspace.locationOf(member))) {
            return read(jar.getPath("/"));
        }
    }

    Program plus(Program other) {
        var all = new TreeMap<>(classes);
        all.putAll(other.classes);
        return new Program(all);
    }

    Program without(String internalName) {
        var rest = new TreeMap<>(classes);
        rest.remove(internalName);
        return new Program(rest);
    }

    /** What {@code weft weave} makes of these classes. */
    Program woven() {
        return wovenBy(new Weaver(resolver()));
    }

    /** What {@code weft weave --stress} makes of these classes. */
    Program stressed() {
        return wovenBy(Weaver.stress(resolver(), classes.keySet()));
    }

    /** Resolves against these classes, then the test class path. */
    Resolver resolver() {
        return new ClassFileResolver(
                name -> Optional.ofNullable(classes.get(name)).or(() -> onClassPath(name)));
    }

    void writeTo(Path root) throws IOException {
        for (var entry : classes.entrySet()) {
            Path file = root.resolve(entry.getKey() + ".class");
            Files.createDirectories(file.getParent());
            Files.write(file, entry.getValue());
        }
    }

    /** A fresh loader in which these classes hide those of the same name on the test class path. */
    ClassLoader load() {
        return new ClassLoader(Program.class.getClassLoader()) {
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] bytes = classes.get(name.replace('.', '/'));
                if (bytes == null) {
                    return super.loadClass(name, resolve);
                }
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        };
    }

    /** Runs a class's {@code main} in a fresh loader, and returns what it printed, with LF line ends. */
    String run(String className, String... arguments) {
        PrintStream console = System.out;
        var printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            load().loadClass(className).getMethod("main", String[].class).invoke(null, (Object) arguments);
            return printed.toString(UTF_8).replace(System.lineSeparator(), "\n");
        } catch (InvocationTargetException e) {
            throw new AssertionError(className + " failed after printing:\n" + printed.toString(UTF_8), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot call " + className + ".main", e);
        } finally {
            System.setOut(console);
        }
    }

    private Program wovenBy(Weaver weaver) {
        var woven = new TreeMap<String, byte[]>();
        classes.forEach((name, bytes) -> woven.put(name, weaver.weave(bytes).bytes()));
        return new Program(woven);
    }

    private static Optional<byte[]> onClassPath(String internalName) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream(internalName + ".class")) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
