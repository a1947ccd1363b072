package dev.weft.durable.views;

import dev.weft.durable.reflect.WrapperProbe;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The wrappers that {@code Collections} and {@code Arrays.asList} make. Their names here are part of the format. */
@SuppressWarnings("JdkObsolete") // A LinkedList is the sample of a list without random access.
public final class Wrappers {
    public static final String AS_LIST = "asList";

    private static final Map<String, UnaryOperator<Object>> FACTORIES = new HashMap<>();
    private static final Map<Class<?>, String> NAMES = new HashMap<>();

    static {
        List<Object> lists = List.of(new ArrayList<>(), new LinkedList<>());
        List<Object> set = List.of(new TreeSet<>());
        List<Object> map = List.of(new TreeMap<>());
        Wrappers.<Collection<?>>add("unmodifiableCollection", Collections::unmodifiableCollection, set);
        Wrappers.<List<?>>add("unmodifiableList", Collections::unmodifiableList, lists);
        Wrappers.<Set<?>>add("unmodifiableSet", Collections::unmodifiableSet, set);
        Wrappers.<SortedSet<?>>add("unmodifiableSortedSet", Collections::unmodifiableSortedSet, set);
        Wrappers.<NavigableSet<?>>add("unmodifiableNavigableSet", Collections::unmodifiableNavigableSet, set);
        Wrappers.<Map<?, ?>>add("unmodifiableMap", Collections::unmodifiableMap, map);
        Wrappers.<SortedMap<?, ?>>add("unmodifiableSortedMap", Collections::unmodifiableSortedMap, map);
        Wrappers.<NavigableMap<?, ?>>add("unmodifiableNavigableMap", Collections::unmodifiableNavigableMap, map);
        add("unmodifiableEntrySet", Wrappers::unmodifiableEntrySet, set);
        Wrappers.<Collection<?>>add("synchronizedCollection", Collections::synchronizedCollection, set);
        Wrappers.<List<?>>add("synchronizedList", Collections::synchronizedList, lists);
        Wrappers.<Set<?>>add("synchronizedSet", Collections::synchronizedSet, set);
        Wrappers.<SortedSet<?>>add("synchronizedSortedSet", Collections::synchronizedSortedSet, set);
        Wrappers.<NavigableSet<?>>add("synchronizedNavigableSet", Collections::synchronizedNavigableSet, set);
        Wrappers.<Map<?, ?>>add("synchronizedMap", Collections::synchronizedMap, map);
        Wrappers.<SortedMap<?, ?>>add("synchronizedSortedMap", Collections::synchronizedSortedMap, map);
        Wrappers.<NavigableMap<?, ?>>add("synchronizedNavigableMap", Collections::synchronizedNavigableMap, map);
        Wrappers.<Object[]>add(AS_LIST, Arrays::asList, Collections.singletonList(new Object[0]));
    }

    private Wrappers() {}

    /** The samples are backings that between them make the factory return each of its classes. */
    @SuppressWarnings("unchecked")
    private static <T> void add(String name, Function<T, Object> factory, List<Object> samples) {
        FACTORIES.put(name, backing -> factory.apply((T) backing));
        samples.forEach(sample -> NAMES.put(factory.apply((T) sample).getClass(), name));
    }

    private static Object unmodifiableEntrySet(Set<Map.Entry<Object, Object>> entries) {
        return Collections.unmodifiableMap(new AbstractMap<Object, Object>() {
                    @Override
                    public Set<Entry<Object, Object>> entrySet() {
                        return entries;
                    }
                })
                .entrySet();
    }

    /** By name, the function that wraps a backing. */
    public static Map<String, UnaryOperator<Object>> factories() {
        return Collections.unmodifiableMap(FACTORIES);
    }

    /** Null if the object is no wrapper. */
    public static @Nullable String nameOf(Object value) {
        return NAMES.get(value.getClass());
    }

    public static boolean isReadOnly(String name) {
        return name.startsWith("unmodifiable");
    }

    /** What a wrapper wraps directly. If that cannot be seen, this is an object that nothing can store. */
    public static Object backingOf(Object wrapper) {
        return Objects.requireNonNullElseGet(WrapperProbe.backingOf(wrapper), Object::new);
    }

    /** What lies beneath all wrappers, or the object itself if it is none. */
    public static Object innermost(Object value) {
        Object inner = value;
        while (nameOf(inner) != null) {
            inner = backingOf(inner);
        }
        return inner;
    }
}
