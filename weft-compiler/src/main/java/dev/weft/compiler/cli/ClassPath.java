package dev.weft.compiler.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** The classes that an input depends on: those of {@code --class-path}, and Weft's own. It reads but never loads. */
final class ClassPath implements AutoCloseable {
    private final URLClassLoader resources;

    ClassPath(String option) throws CommandFailure {
        List<URL> urls = new ArrayList<>();
        for (String part : option.split(File.pathSeparator, -1)) {
            try {
                for (Path path : expand(part)) {
                    urls.add(path.toRealPath().toUri().toURL());
                }
            } catch (IOException e) {
                throw CommandFailure.cannot("read " + part + " on the class path", e);
            }
        }
        resources = new URLClassLoader(urls.toArray(URL[]::new), null);
    }

    /** As for {@code java}, a last name of {@code *} stands for the jars in its folder. */
    private static Iterable<Path> expand(String part) throws IOException {
        if (!part.equals("*") && !part.endsWith(File.separator + "*")) {
            return part.isEmpty() ? List.of() : List.of(Path.of(part));
        }
        TreeSet<Path> sorted = new TreeSet<>();
        try (DirectoryStream<Path> jars =
                Files.newDirectoryStream(Path.of(part.substring(0, part.length() - 1)), "*.{jar,JAR}")) {
            jars.forEach(sorted::add);
        }
        return sorted;
    }

    Optional<byte[]> find(String internalName) {
        String file = internalName + ".class";
        boolean isWeft = internalName.startsWith("dev/weft/") && resources.findResource(file) == null;
        if (!isWeft && resources.findResource(file) == null) {
            return Optional.empty();
        }
        try (InputStream in = (isWeft ? ClassPath.class.getClassLoader() : resources).getResourceAsStream(file)) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + " on the class path: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        resources.close();
    }
}
