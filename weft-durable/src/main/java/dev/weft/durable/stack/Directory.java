package dev.weft.durable.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Finds {@code @Durable} methods by name. It looks in the classes that the program has pointed to, and in those that the
 * compiler listed for the name. A snapshot's bytes never choose a class.
 *
 * <p>A tool that relocates packages renames the classes and the methods' default names, but not the listings. So if a name
 * is not found, the classes of every listing are tried, wherever in the listing's jar they now are.
 */
public final class Directory {
    private static final String INDEX = "META-INF/weft/durable/";

    private final Set<Class<?>> classes = ConcurrentHashMap.newKeySet();
    private final Set<ClassLoader> loaders = ConcurrentHashMap.newKeySet();
    private final Map<String, StoredMethod> found = new ConcurrentHashMap<>();

    /** Adds the classes that share a top-level class with this one, and the listings that its loader can see. */
    public void include(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        if (loader != null) {
            classes.add(type.getNestHost());
            loaders.add(loader);
        }
    }

    /** The methods of a stored stack, outermost first and each once, up to any that is gone. A migration may yet account for that one. */
    List<StoredMethod> methodsOf(Document stack) {
        List<StoredMethod> methods = new ArrayList<>();
        try {
            for (int i = stack.frames().size() - 1; i >= 0; i--) {
                StoredMethod method = find(stack.frames().get(i).method());
                if (!methods.contains(method)) {
                    methods.add(method);
                }
            }
        } catch (Refusal gone) {
            // Matching the frames reports it.
        }
        return methods;
    }

    StoredMethod find(String name) {
        StoredMethod known = found.get(name);
        if (known != null) {
            return known;
        }
        Set<Class<?>> candidates = new LinkedHashSet<>();
        classes.forEach(host -> candidates.addAll(List.of(host.getNestMembers())));
        loaders.forEach(loader -> addListed(name, loader, candidates));
        List<StoredMethod> methods = named(name, candidates);
        if (methods.isEmpty()) {
            loaders.forEach(loader -> addRelocated(loader, candidates));
            methods = named(name, candidates);
        }
        if (methods.isEmpty()) {
            throw new Refusal("no @Durable method is named \"" + name + "\". If it was renamed or moved, mark it"
                    + " @Durable(\"" + name + "\"); if it is in another class loader, pass its class to allow");
        }
        if (methods.size() > 1) {
            throw new Refusal("both " + methods.get(0).owner.getName() + " and "
                    + methods.get(1).owner.getName() + " have a @Durable method named \"" + name + "\"");
        }
        found.put(name, methods.get(0));
        return methods.get(0);
    }

    private static List<StoredMethod> named(String name, Set<Class<?>> candidates) {
        List<StoredMethod> methods = new ArrayList<>();
        for (Class<?> type : candidates) {
            try {
                StoredMethod.in(type).stream()
                        .filter(method -> method.name.equals(name))
                        .forEach(methods::add);
            } catch (NoClassDefFoundError unlinkable) {
                // A class that cannot be linked without an absent dependency has no method that could run.
            }
        }
        return methods;
    }

    private static void addRelocated(ClassLoader loader, Set<Class<?>> candidates) {
        try {
            for (URL folder : Collections.list(loader.getResources(INDEX))) {
                if (folder.openConnection() instanceof JarURLConnection connection) {
                    connection.setUseCaches(false); // A cached jar is shared, and must not be closed.
                    try (JarFile jar = connection.getJarFile()) {
                        listedClasses(jar).forEach(name -> addClass(name, loader, candidates));
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The classes of a jar that some listing in it names, but for their packages. */
    private static List<String> listedClasses(JarFile jar) throws IOException {
        Set<String> files = new HashSet<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            if (entry.getName().startsWith(INDEX) && !entry.isDirectory()) {
                lines(jar.getInputStream(entry))
                        .forEach(line -> files.add(line.substring(line.lastIndexOf('.') + 1) + ".class"));
            }
        }
        return jar.stream()
                .map(JarEntry::getName)
                .filter(path -> files.contains(path.substring(path.lastIndexOf('/') + 1)))
                .map(path -> path.substring(0, path.lastIndexOf('.')).replace('/', '.'))
                .toList();
    }

    private static List<String> lines(InputStream listing) throws IOException {
        try (listing) {
            return new String(listing.readAllBytes(), UTF_8).lines().toList();
        }
    }

    private static void addListed(String name, ClassLoader loader, Set<Class<?>> candidates) {
        try {
            for (URL listing :
                    Collections.list(loader.getResources(INDEX + UUID.nameUUIDFromBytes(name.getBytes(UTF_8))))) {
                lines(listing.openStream()).forEach(line -> addClass(line, loader, candidates));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void addClass(String name, ClassLoader loader, Set<Class<?>> candidates) {
        try {
            candidates.add(Class.forName(name, false, loader));
        } catch (ClassNotFoundException | NoClassDefFoundError ignored) {
            // An incremental build leaves the line of a class that has since been deleted, and a listed class may
            // extend an optional dependency that is absent.
        }
    }
}
