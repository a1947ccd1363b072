package dev.weft.durable.reflect;

import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code static final} fields that some classes declare or read, and the final fields of the objects in those. Reading
 * one initialises its class, so a field is read only when its type could hold the object that is being looked for.
 */
public final class StaticFields {
    private static final int MAX_PATH = 3;

    /** A static field, then any instance fields that lead on from it. */
    public record Path(List<Field> fields) {
        public String owner() {
            return fields.get(0).getDeclaringClass().getName();
        }

        /** Such as {@code REGISTRY}, or {@code SHOP.stock}. */
        public String name() {
            return fields.stream().map(Field::getName).collect(Collectors.joining("."));
        }

        public Class<?> type() {
            return fields.get(fields.size() - 1).getType();
        }

        public Type genericType() {
            return fields.get(fields.size() - 1).getGenericType();
        }

        /** Null also if the class failed to initialise, for then no code has the object. */
        public @Nullable Object read() {
            try {
                Object value = Reflection.get(fields.get(0), null);
                for (int i = 1; i < fields.size() && value != null; i++) {
                    value = Reflection.get(fields.get(i), value);
                }
                return value;
            } catch (ExceptionInInitializerError | NoClassDefFoundError e) {
                return null;
            }
        }
    }

    private final Map<String, Path> byName = new LinkedHashMap<>();
    private final Map<Class<?>, List<Path>> byValueClass = new ConcurrentHashMap<>();

    /** Paths go on through the fields of the classes that {@code isOpen} accepts. */
    public StaticFields(Collection<Class<?>> classes, Predicate<Class<?>> isOpen) {
        classes.stream()
                .filter(type -> !Reflection.isJdk(type))
                .flatMap(type -> ClassFile.of(type).staticFinalFields())
                .distinct()
                .forEach(field -> add(List.of(), field, isOpen));
    }

    private void add(List<Field> before, Field field, Predicate<Class<?>> isOpen) {
        Class<?> type = field.getType();
        if (type.isPrimitive()
                || type == String.class
                || type.isEnum()
                || field.isSynthetic()
                || !field.trySetAccessible()) {
            return;
        }
        List<Field> fields = new ArrayList<>(before);
        fields.add(field);
        Path path = new Path(fields);
        byName.put(path.owner() + "." + path.name(), path);
        if (fields.size() < MAX_PATH && isOpen.test(type)) {
            Reflection.storedFields(type).stream()
                    .filter(Reflection::isFinal)
                    .forEach(part -> add(fields, part, isOpen));
        }
    }

    /** A path that leads to this very object, or null. */
    public @Nullable Path pathTo(Object value) {
        if (byName.isEmpty()) {
            return null;
        }
        for (Path path : candidatesFor(value.getClass())) {
            if (path.read() == value) {
                return path;
            }
        }
        return null;
    }

    private List<Path> candidatesFor(Class<?> type) {
        List<Path> known = byValueClass.get(type);
        return known != null
                ? known
                : byValueClass.computeIfAbsent(
                        type,
                        key -> all().filter(path -> path.type().isAssignableFrom(type))
                                .toList());
    }

    public @Nullable Path named(String owner, String name) {
        return byName.get(owner + "." + name);
    }

    public Stream<Path> all() {
        return byName.values().stream();
    }
}
