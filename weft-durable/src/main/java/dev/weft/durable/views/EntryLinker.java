package dev.weft.durable.views;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, for one save, the map that each entry belongs to, so that reads and writes still reach it after a load. */
public final class EntryLinker {
    /** The items are the key, the value, the map or null, whether it is read-only, and whether the map is stored by name. */
    public static final String TYPE = "Map.Entry";

    private static final Set<Class<?>> CONSTANT =
            Set.of(Map.entry(0, 0).getClass(), AbstractMap.SimpleImmutableEntry.class);

    /** A for-each over a set, and the map whose entries those are if that is in the snapshot. */
    private record Loop(Collection<?> source, @Nullable Map<?, ?> map) {}

    private final Collection<Object> containers;
    private final Predicate<Object> isNamed;
    private final List<Loop> loops = new ArrayList<>();
    private final IdentityHashMap<Object, Map<?, ?>> owners = new IdentityHashMap<>();
    private final Set<@Nullable Object> inLoneViews = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean indexed;

    /** {@code containers} has the mutable collections and maps that the snapshot holds, by value or by name. */
    public EntryLinker(Collection<Object> containers, Predicate<Object> isNamed) {
        this.containers = containers;
        this.isNamed = isNamed;
    }

    /** Whether an entry belongs to no map, and cannot change. */
    public static boolean isConstant(Map.Entry<?, ?> entry) {
        return CONSTANT.contains(entry.getClass());
    }

    public void addLoop(Collection<?> source, @Nullable Map<?, ?> map) {
        loops.add(new Loop(source, map));
    }

    /** Takes note of the values in a view of a map that the snapshot does not hold. */
    public void addLoneView(Collection<@Nullable Object> contents) {
        inLoneViews.addAll(contents);
    }

    public Node resolve(Map.Entry<?, ?> entry) {
        boolean readOnly = isConstant(entry) || entry.getClass().getName().contains("Unmodifiable");
        Map<?, ?> map = isConstant(entry) ? null : ownerOf(entry, readOnly);
        if (map == null && !isConstant(entry) && inLoneViews.contains(entry.getValue())) {
            throw detached();
        }
        return map == null && !readOnly
                ? Node.of("SimpleEntry", entry.getKey(), entry.getValue())
                : Node.of(TYPE, entry.getKey(), entry.getValue(), map, readOnly, map != null && isNamed.test(map));
    }

    private @Nullable Map<?, ?> ownerOf(Map.Entry<?, ?> entry, boolean wrapped) {
        if (entry instanceof WriteThroughEntry own) {
            return maps().anyMatch(map -> map == own.map()) ? own.map() : null;
        }
        Class<?> host = entry.getClass().getNestHost();
        if (!wrapped && host != EnumMap.class && host != ConcurrentHashMap.class) {
            return indexOfNodes().get(entry);
        }
        // The entry is a fresh object on each pass, so its map can only be inferred, from the loop that it came from.
        for (Loop loop : loops) {
            Map<?, ?> map = loop.map;
            if (map == null ? holds(loop.source, entry) : couldOwn(map, entry, wrapped)) {
                return map;
            }
        }
        if (maps().anyMatch(map -> couldOwn(map, entry, wrapped))) {
            throw detached();
        }
        return null;
    }

    private static Refusal detached() {
        return new Refusal(
                "this entry may belong to a map or a view that is also held, and would come back apart from it."
                        + " Hold its key instead, or copy it with Map.entry(key, value)");
    }

    private static boolean holds(Collection<?> source, Map.Entry<?, ?> entry) {
        Object first = source.isEmpty() ? null : source.iterator().next();
        return first != null && first.getClass() == entry.getClass() && source.contains(entry);
    }

    /** A concurrent map's entry is a copy, so the map may since have lost its key or changed its value. */
    private static boolean couldOwn(Map<?, ?> map, Map.Entry<?, ?> entry, boolean wrapped) {
        if (!wrapped && !entry.getClass().getNestHost().isInstance(map)) {
            return false;
        }
        return (map instanceof ConcurrentHashMap && !wrapped)
                || map.entrySet().stream()
                        .anyMatch(each -> each.getKey() == entry.getKey() && each.getValue() == entry.getValue());
    }

    /** Most maps give out their own nodes as entries. A map that is stored by name is searched only if a loop runs over it. */
    private Map<Object, Map<?, ?>> indexOfNodes() {
        if (!indexed) {
            indexed = true;
            Stream.concat(
                            loops.stream().flatMap(loop -> Stream.<Map<?, ?>>ofNullable(loop.map)),
                            maps().filter(map -> !isNamed.test(map)))
                    .forEach(map -> map.entrySet().forEach(entry -> owners.put(entry, map)));
        }
        return owners;
    }

    private Stream<Map<?, ?>> maps() {
        return containers.stream().filter(Map.class::isInstance).map(map -> (Map<?, ?>) map);
    }
}
