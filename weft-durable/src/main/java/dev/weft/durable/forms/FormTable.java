package dev.weft.durable.forms;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Forms by the class of a live object, and by the type of a stored one; and the classes that stored names may mean. */
public final class FormTable {
    private final Map<Class<?>, Form> byClass = new HashMap<>();
    private final Map<String, Form> byType = new HashMap<>();
    private final Map<String, Class<?>> classes = new HashMap<>();
    private final Set<Class<?>> immutable = new HashSet<>();

    /** Adds a form for classes whose instances cannot change, though what they hold may. */
    public void addImmutable(String type, Form form, Class<?>... implementations) {
        add(type, form, implementations);
        immutable.addAll(List.of(implementations));
    }

    public void add(String type, Form form, Class<?>... implementations) {
        byType.put(type, form);
        for (Class<?> implementation : implementations) {
            byClass.put(implementation, form);
            name(implementation);
        }
    }

    /** Lets a class be the element type of an array, an {@code EnumSet} or an {@code EnumMap}. */
    public void name(Class<?> type) {
        classes.put(type.getName(), type);
    }

    public boolean isImmutable(Class<?> type) {
        return immutable.contains(type);
    }

    /** The classes that have forms. */
    public Stream<Class<?>> classes() {
        return byClass.keySet().stream();
    }

    @Nullable
    public Form of(Class<?> type) {
        return byClass.get(type);
    }

    @Nullable
    public Form of(String type) {
        return byType.get(type);
    }

    @Nullable
    public Class<?> named(String name) {
        return classes.get(name);
    }
}
