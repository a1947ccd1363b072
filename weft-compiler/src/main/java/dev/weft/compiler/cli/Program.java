package dev.weft.compiler.cli;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled source file with its {@code main} method found, ready to run in this JVM. */
final class Program {
    private final Class<?> type;
    private final Method main;
    private final List<String> args;

    private Program(Class<?> type, Method main, List<String> args) {
        this.type = type;
        this.main = main;
        this.args = args;
    }

    /** Picks the top-level class with a {@code main}: the one named after the file, or else the first. */
    static Program find(Path file, SourceFile.Compiled compiled, List<String> args) throws CommandFailure {
        Loader loader = new Loader(compiled.classFiles());
        List<Class<?>> candidates = new ArrayList<>();
        compiled.topLevel().forEach(name -> candidates.add(loader.own(name)));
        candidates.sort(Comparator.comparing(type -> !file.endsWith(type.getSimpleName() + ".java")));
        for (Class<?> type : candidates) {
            Optional<Method> main = mainOf(type);
            if (main.isPresent()) {
                return new Program(type, main.get(), args);
            }
        }
        throw new CommandFailure(file + " has no class with a method public static void main(String[] args)");
    }

    /** Accepts the forms that Java 25 does: static or not, and with the parameter (preferred) or without. */
    private static Optional<Method> mainOf(Class<?> type) {
        boolean instantiable = !Modifier.isAbstract(type.getModifiers())
                && Arrays.stream(type.getDeclaredConstructors()).anyMatch(made -> made.getParameterCount() == 0);
        return Stream.concat(Arrays.stream(type.getDeclaredMethods()), Arrays.stream(type.getMethods()))
                .filter(method -> method.getName().equals("main") && !Modifier.isPrivate(method.getModifiers()))
                .filter(method -> instantiable || Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getParameterCount() == 0
                        || Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class}))
                .max(Comparator.comparingInt(Method::getParameterCount));
    }

    /** Calls {@code main}, and throws what it throws. */
    void start() throws Throwable {
        Thread.currentThread().setContextClassLoader(type.getClassLoader());
        try {
            Object receiver = null;
            if (!Modifier.isStatic(main.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            main.setAccessible(true);
            main.invoke(
                    receiver,
                    main.getParameterCount() == 0 ? new Object[0] : new Object[] {args.toArray(String[]::new)});
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    /**
     * Serves what the compiler wrote from memory: the classes, which come before the class path's as they did for javac,
     * and the listings of {@code @Durable} methods.
     */
    private static final class Loader extends ClassLoader {
        private final Map<String, ArchiveEntry> files;

        Loader(List<ArchiveEntry> classFiles) {
            super(Program.class.getClassLoader());
            files = classFiles.stream().collect(Collectors.toMap(ArchiveEntry::name, entry -> entry));
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return files.containsKey(fileName(name)) ? own(name) : super.loadClass(name, resolve);
        }

        synchronized Class<?> own(String name) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes =
                    Objects.requireNonNull(files.get(fileName(name)), name).content();
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override
        protected @Nullable URL findResource(String name) {
            ArchiveEntry file = files.get(name);
            try {
                return file == null ? null : new URL("weft", "", -1, "/" + name, new Content(file));
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        protected Enumeration<URL> findResources(String name) {
            return Collections.enumeration(Stream.ofNullable(findResource(name)).toList());
        }

        private static String fileName(String className) {
            return className.replace('.', '/') + ".class";
        }
    }

    /** Lets a URL be read from memory. */
    private static final class Content extends URLStreamHandler {
        private final ArchiveEntry file;

        Content(ArchiveEntry file) {
            this.file = file;
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream(file.content());
                }
            };
        }
    }
}
