package dev.weft.durable.views;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one save, whether a view with an unknown backing may be stored as a copy. It may if nothing else in the
 * snapshot could be that backing or share it, for then no code can tell.
 */
public final class LooseViews {
    private static final Class<?> WHOLE_TREE = new TreeSet<>().iterator().getClass();

    /** What a view's class says of its backing. */
    private enum Kind {
        /** Part of a list or an array. */
        SUBLIST,
        /** Part of a sorted set or map, or one of those in descending order. */
        RANGE,
        /** A view of a linked map or set, which may be the reversed one of Java 21. */
        LINKED,
        /** The contents of an {@code EnumSet} behind a wrapper. */
        ENUM_SET,
        /** A view of a whole map, which {@link MapViews} would have found had the map been held. */
        WHOLE_MAP,
        OTHER;

        static Kind of(Object view) {
            String name = view.getClass().getName();
            if (!name.startsWith("java.util.")) {
                return OTHER;
            } else if (view instanceof List) {
                return name.contains("SubList") || name.contains("Reverse") ? SUBLIST : OTHER;
            } else if (name.contains("SubMap") || name.startsWith("java.util.AbstractMap$") || isPartOfTree(view)) {
                return RANGE;
            } else if (name.contains("Linked") || name.contains("Reverse")) {
                return LINKED;
            }
            return name.startsWith("java.util.EnumSet$") ? ENUM_SET : name.contains("Map$") ? WHOLE_MAP : OTHER;
        }
    }

    /** Views in one family may have the same backing. */
    private record Family(Class<?> host, int size) {}

    private record Seen(Object view, boolean writable) {}

    private final Collection<Object> held;
    private final IdentityHashMap<Object, Set<@Nullable Object>> contents = new IdentityHashMap<>();
    private final Map<Family, Seen> families = new HashMap<>();

    /** {@code held} has each mutable object that the snapshot holds, by value or by name. */
    public LooseViews(Collection<Object> held) {
        this.held = held;
    }

    /** A range or the descending view of a {@code TreeSet} is a plain {@code TreeSet}, and differs only in its iterator. */
    public static boolean isPartOfTree(Object value) {
        return value instanceof NavigableSet<?> set
                && value.getClass().getName().startsWith("java.util.Tree")
                && set.iterator().getClass() != WHOLE_TREE;
    }

    /** The elements of a collection or an array. Keys and values stand for a map, and for its entries. */
    public static List<@Nullable Object> contentsOf(Object container) {
        Collection<?> elements = container instanceof Map<?, ?> map
                ? map.entrySet()
                : container instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) container;
        List<@Nullable Object> flat = new ArrayList<>();
        for (Object element : elements.toArray()) {
            if (element instanceof Map.Entry<?, ?> entry && (container instanceof Map || container instanceof Set)) {
                Collections.addAll(flat, entry.getKey(), entry.getValue());
            } else {
                flat.add(element);
            }
        }
        return flat;
    }

    /**
     * Returns the class of an object that is held and could share its contents with a view, or null if there is none.
     *
     * @param view the view beneath any wrappers
     * @param shown the view or a wrapper of it, for reading its contents
     * @param writable whether code can write through {@code shown}
     */
    public @Nullable Class<?> rivalOf(Object view, Object shown, boolean writable) {
        Kind kind = Kind.of(view);
        if (kind == Kind.OTHER) {
            return null;
        }
        List<@Nullable Object> elements = contentsOf(shown);
        for (Object candidate : held) {
            if (candidate != view && couldBack(candidate, kind, view, elements)) {
                return candidate.getClass();
            }
        }
        // Whole views of one map have one size. A TreeMap's may be held beside a range of it, which has another.
        boolean whole = (kind == Kind.WHOLE_MAP || kind == Kind.LINKED)
                && view.getClass().getNestHost() != TreeMap.class;
        int size = whole && shown instanceof Collection<?> all ? all.size() : -1;
        Seen sibling = families.merge(
                new Family(view.getClass().getNestHost(), size),
                new Seen(view, writable),
                (first, next) -> first.view == view && writable ? next : first);
        boolean anotherMap = size >= 0 && sibling.view.getClass() == view.getClass();
        return sibling.view != view && !anotherMap && (writable || sibling.writable) ? sibling.view.getClass() : null;
    }

    private boolean couldBack(Object candidate, Kind kind, Object view, List<@Nullable Object> elements) {
        boolean fits = switch (kind) {
            case SUBLIST ->
                candidate instanceof Object[]
                        ? view.getClass().getNestHost() != ArrayList.class
                        : candidate instanceof List && Kind.of(candidate) == Kind.OTHER;
            case RANGE -> view instanceof TreeSet ? candidate instanceof TreeSet : candidate instanceof SortedMap;
            case LINKED -> isReverseOf(candidate, elements);
            case ENUM_SET -> candidate instanceof EnumSet<?> set && set.size() == elements.size();
            case WHOLE_MAP, OTHER -> false;
        };
        return fits
                && contents.computeIfAbsent(candidate, LooseViews::identities).containsAll(elements);
    }

    private static boolean isReverseOf(Object candidate, List<@Nullable Object> elements) {
        if (elements.isEmpty()
                || Runtime.version().feature() < 21
                || !(candidate instanceof LinkedHashMap
                        || candidate instanceof LinkedHashSet
                        || candidate instanceof Deque)) {
            return false;
        }
        // The view begins with what ends the candidate: an element, or a key and a value.
        List<@Nullable Object> all = contentsOf(candidate);
        int width = candidate instanceof Map ? 2 : 1;
        Object first = elements.get(0);
        return all.size() > width
                && all.subList(all.size() - width, all.size()).stream().anyMatch(last -> last == first)
                && all.subList(0, width).stream().noneMatch(start -> start == first);
    }

    private static Set<@Nullable Object> identities(Object container) {
        Set<@Nullable Object> all = Collections.newSetFromMap(new IdentityHashMap<>());
        all.addAll(contentsOf(container));
        return all;
    }
}
