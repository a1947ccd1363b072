package dev.weft.durable.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.durable.format.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Finds {@code @Durable} methods by name. It looks in the classes that the program has pointed to, and in those that the
 * compiler listed for the name. A snapshot's bytes never choose a class.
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

    StoredMethod find(String name) {
        StoredMethod known = found.get(name);
        if (known != null) {
            return known;
        }
        Set<Class<?>> candidates = new LinkedHashSet<>();
        classes.forEach(host -> candidates.addAll(List.of(host.getNestMembers())));
        loaders.forEach(loader -> addListed(name, loader, candidates));
        List<StoredMethod> methods = candidates.stream()
                .flatMap(type -> StoredMethod.in(type).stream())
                .filter(method -> method.name().equals(name))
                .toList();
        if (methods.isEmpty()) {
            throw new Refusal("no @Durable method is named \"" + name + "\". If it was renamed or moved, mark it"
                    + " @Durable(\"" + name + "\"); if it is in another class loader, pass its class to allow");
        }
        if (methods.size() > 1) {
            throw new Refusal("both " + methods.get(0).code().owner().getName() + " and "
                    + methods.get(1).code().owner().getName() + " have a @Durable method named \"" + name + "\"");
        }
        found.put(name, methods.get(0));
        return methods.get(0);
    }

    private static void addListed(String name, ClassLoader loader, Set<Class<?>> candidates) {
        try {
            for (URL listing :
                    Collections.list(loader.getResources(INDEX + UUID.nameUUIDFromBytes(name.getBytes(UTF_8))))) {
                try (InputStream in = listing.openStream()) {
                    new String(in.readAllBytes(), UTF_8).lines().forEach(line -> addClass(line, loader, candidates));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void addClass(String name, ClassLoader loader, Set<Class<?>> candidates) {
        try {
            candidates.add(Class.forName(name, false, loader));
        } catch (ClassNotFoundException ignored) {
            // An incremental build leaves the line of a class that has since been deleted.
        }
    }
}
