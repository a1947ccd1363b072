package dev.weft.durable.cli;

import dev.weft.durable.Snapshots;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The program that {@code check} tries runs against. */
final class Build {
    private Build() {}

    static URLClassLoader loader(String classPath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : classPath.isEmpty() ? new String[0] : classPath.split(File.pathSeparator, -1)) {
            boolean wildcard = entry.endsWith("*");
            Path path = Path.of(wildcard ? entry.substring(0, entry.length() - 1) : entry);
            if (wildcard ? !Files.isDirectory(path) : !Files.exists(path)) {
                throw new IllegalArgumentException("The class path names " + path + ", which does not exist");
            }
            try (Stream<Path> paths =
                    wildcard ? Files.list(path).filter(Build::isJar).sorted() : Stream.of(path)) {
                for (Path each : paths.toList()) {
                    urls.add(each.toUri().toURL());
                }
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), Build.class.getClassLoader());
    }

    private static boolean isJar(Path path) {
        return path.toString().endsWith(".jar");
    }

    /** {@code factory} is {@code Class#method}, or just a class for the default {@code Snapshots}. */
    static Snapshots snapshots(String factory, ClassLoader loader) {
        String[] parts = factory.split("#", 2);
        try {
            Class<?> type = classOf(factory, loader);
            if (parts.length == 1) {
                return Snapshots.builder().allow(type).build();
            }
            Method method = type.getDeclaredMethod(parts[1]);
            method.setAccessible(true);
            if (Modifier.isStatic(method.getModifiers()) && method.invoke(null) instanceof Snapshots snapshots) {
                return snapshots;
            }
            throw new IllegalArgumentException(factory + " is not a static method that returns Snapshots");
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException(factory + " threw " + e.getCause(), e);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw notFound(factory, e);
        }
    }

    static Class<?> classOf(String factory, ClassLoader loader) {
        try {
            return Class.forName(factory.split("#", 2)[0], false, loader);
        } catch (ClassNotFoundException | LinkageError e) {
            throw notFound(factory, e);
        }
    }

    private static IllegalArgumentException notFound(String factory, Throwable cause) {
        return new IllegalArgumentException("Cannot find " + factory + " on the class path (" + cause + ")", cause);
    }
}
