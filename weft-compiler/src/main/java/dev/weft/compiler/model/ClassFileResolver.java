package dev.weft.compiler.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A resolver over class files, and over the running JDK's own for whatever they lack. Not thread-safe. */
public final class ClassFileResolver implements Resolver {
    private final Function<String, Optional<byte[]>> classFiles;
    private final Map<String, Optional<ClassInfo>> cache = new HashMap<>();

    /** Takes the source of class files, by internal name. */
    public ClassFileResolver(Function<String, Optional<byte[]>> classFiles) {
        this.classFiles = classFiles;
    }

    @Override
    public Optional<ClassInfo> find(String internalName) {
        return cache.computeIfAbsent(internalName, this::read);
    }

    private Optional<ClassInfo> read(String name) {
        try {
            return classFiles
                    .apply(name)
                    .or(() -> fromJdk(name))
                    .map(bytes -> ClassFiles.describe(ClassFiles.read(bytes), isExported(name)));
        } catch (WeaveException unreadable) {
            throw new WeaveException(name.replace('/', '.') + ": " + unreadable.getMessage(), 0, unreadable);
        }
    }

    private static Optional<byte[]> fromJdk(String name) {
        try (InputStream in = ClassLoader.getPlatformClassLoader().getResourceAsStream(name + ".class")) {
            return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isExported(String name) {
        String packageName = ClassFiles.packageOf(name).replace('/', '.');
        return ModuleLayer.boot().modules().stream()
                .filter(module -> module.getPackages().contains(packageName))
                .allMatch(module -> module.isExported(packageName));
    }
}
