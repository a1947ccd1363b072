package dev.weft.durable.views;

import dev.weft.durable.reflect.Reflection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the map behind a view such as {@code keySet()}. A view does not say, but each of the JDK's maps makes its views
 * once, so the map is the one that returns this very object.
 */
public final class MapViews {
    /** By the name that snapshots use, the function that gives a map's view. */
    public static final Map<String, Function<Map<?, ?>, Object>> PARTS = Map.of(
            "keySet", Map::keySet,
            "values", Map::values,
            "entrySet", Map::entrySet,
            "descendingMap", map -> ((NavigableMap<?, ?>) map).descendingMap());

    /** A map, and which of its {@link #PARTS} a view is. */
    public record Link(String part, Map<?, ?> map) {}

    private final IdentityHashMap<Object, Link> links = new IdentityHashMap<>();

    /** Makes the views of an object known, if it is one of the JDK's maps. */
    public void add(Object candidate) {
        if (candidate instanceof Map<?, ?> map && Reflection.isJdk(map.getClass()) && Wrappers.nameOf(map) == null) {
            addCollections(map);
            if (map instanceof TreeMap<?, ?> tree) {
                links.put(tree.descendingMap(), new Link("descendingMap", tree));
                addCollections(tree.descendingMap());
            }
        }
    }

    private void addCollections(Map<?, ?> map) {
        links.put(map.keySet(), new Link("keySet", map));
        links.put(map.values(), new Link("values", map));
        links.put(map.entrySet(), new Link("entrySet", map));
    }

    /** Null if none of the maps that were added has this view. */
    public @Nullable Link linkOf(Object view) {
        return links.get(view);
    }
}
