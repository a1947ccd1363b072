package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.forms.JdkCollections;
import dev.weft.durable.reflect.Reflection;
import dev.weft.durable.views.EntryLinker;
import dev.weft.durable.views.LoopRest;
import dev.weft.durable.views.LooseViews;
import dev.weft.durable.views.MapViews;
import dev.weft.durable.views.TreeRange;
import dev.weft.durable.views.Wrappers;
import dev.weft.durable.views.WriteThroughEntry;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores the views, wrappers, map entries and loops of one save. One whose backing is in the snapshot is stored as a link
 * to that. Any other is stored as a copy, unless its backing might be there after all.
 *
 * <p>That can be decided only when all else has been found, so a view first gives just its {@linkplain #contentsOf
 * contents}, which are needed either way and may lead to its backing.
 */
final class ViewLinker {
    private static final Class<?> SUBLIST = new ArrayList<>().subList(0, 0).getClass();

    private final Catalog catalog;
    private final MapViews mapViews = new MapViews();
    private final Set<Object> held = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> containers = new ArrayList<>();
    private final LooseViews loose = new LooseViews(containers);
    private final EntryLinker entries;
    private boolean knowsNamedMaps;

    ViewLinker(Catalog catalog) {
        this.catalog = catalog;
        this.entries = new EntryLinker(containers, catalog::isNamed);
    }

    /** Whether an object with no form of its own may be attached to another. */
    static boolean isView(Object value) {
        Class<?> type = value.getClass();
        boolean inner = Reflection.isJdk(type) && (type.isMemberClass() || !Modifier.isPublic(type.getModifiers()));
        return value instanceof LoopRest
                || value instanceof WriteThroughEntry
                || (inner && (value instanceof Collection || value instanceof Map || value instanceof Map.Entry));
    }

    /** The node for a view that can be linked whatever else the snapshot holds, or null. */
    @Nullable
    Node link(Object view) {
        String wrapper = Wrappers.nameOf(view);
        if (wrapper != null) {
            Object backing = Wrappers.backingOf(view);
            Object innermost = Wrappers.innermost(backing);
            boolean locks = !Wrappers.isReadOnly(wrapper) && !wrapper.equals(Wrappers.AS_LIST);
            if (locks && !(innermost instanceof Collection || innermost instanceof Map)) {
                throw new Refusal("a synchronized wrapper of an immutable collection or an EnumSet cannot be stored."
                        + " Hold the collection itself");
            }
            boolean found = locks || catalog.isStorable(innermost) || isHeld(innermost) || catalog.isNamed(backing);
            return found ? Node.of(wrapper, backing) : null;
        }
        MapViews.Link link = view instanceof Map.Entry || view instanceof LoopRest ? null : mapOf(view);
        return link == null ? null : Node.of(link.part(), link.map());
    }

    static List<@Nullable Object> contentsOf(Object view) {
        if (view instanceof LoopRest loop) {
            List<@Nullable Object> contents = new ArrayList<>();
            for (Object each : loop.elements()) {
                if (each instanceof Map.Entry<?, ?> entry && isView(entry)) {
                    Collections.addAll(contents, entry.getKey(), entry.getValue());
                } else {
                    contents.add(each);
                }
            }
            return contents;
        }
        return LooseViews.contentsOf(view instanceof Map.Entry ? Collections.singleton(view) : view);
    }

    /** Takes note of all the objects that the snapshot holds. */
    void settle(List<Object> objects) {
        held.addAll(objects);
        for (Object object : objects) {
            if (!isView(object) && !catalog.isNamed(object) && catalog.declared.codecFor(object.getClass()) == null) {
                addContainer(object);
                mapViews.add(object);
            } else if (object instanceof LoopRest loop && !isView(Wrappers.innermost(loop.source()))) {
                addContainer(Wrappers.innermost(loop.source())); // A view that is held may write to it.
            }
        }
        Stream.of(Collection.class, Map.class, Object[].class)
                .flatMap(catalog.named::instancesOf)
                .forEach(this::addContainer);
        for (Object object : objects) {
            if (object instanceof LoopRest loop && loop.source() instanceof Set) {
                MapViews.Link link = mapOf(Wrappers.innermost(loop.source()));
                entries.addLoop(loop.source(), link == null || !link.part().equals("entrySet") ? null : link.map());
            } else if (object instanceof LoopRest loop) {
                if (isLoneMapView(loop.source()) && !isHeld(Wrappers.innermost(loop.source()))) {
                    entries.addLoneView(contentsOf(loop));
                }
            } else if (isLoneMapView(object)) {
                entries.addLoneView(contentsOf(object));
            }
        }
    }

    /** Whether an object shows the values of a map that is not held, and so is stored as a copy. */
    private boolean isLoneMapView(Object object) {
        if (!isView(object) || object instanceof Map.Entry) {
            return false;
        }
        Object view = Wrappers.innermost(object);
        String name = view.getClass().getName();
        return isView(view) && name.contains("Map$") && !name.contains("KeySet") && mapOf(view) == null;
    }

    private void addContainer(Object object) {
        boolean container = object instanceof Collection || object instanceof Map;
        if (object instanceof Object[]
                || (container
                        && Reflection.isJdk(object.getClass())
                        && !catalog.table.isImmutable(object.getClass())
                        && Wrappers.nameOf(object) == null)) {
            containers.add(object);
        }
    }

    /** The node for a view, after {@link #settle}. */
    Node resolve(Object view) {
        if (view instanceof Map.Entry<?, ?> entry) {
            return entries.resolve(entry);
        } else if (view instanceof LoopRest loop) {
            return loop(loop);
        }
        Node linked = link(view);
        if (linked != null) {
            return linked;
        }
        String wrapper = Wrappers.nameOf(view);
        return wrapper == null ? copyOfView(view) : copyOfWrapper(wrapper, view);
    }

    private MapViews.@Nullable Link mapOf(Object view) {
        if (!knowsNamedMaps) {
            knowsNamedMaps = true;
            catalog.named
                    .instancesOf(Map.class)
                    .filter(catalog::isNamed)
                    .forEach(map -> mapViews.add(Wrappers.innermost(map)));
        }
        return mapViews.linkOf(view);
    }

    private boolean isHeld(Object value) {
        return held.contains(value) || catalog.isNamed(value) || mapOf(value) != null;
    }

    private Node loop(LoopRest loop) {
        Object backing = Wrappers.innermost(loop.source());
        MapViews.Link link = mapOf(backing);
        if (isHeld(backing) || catalog.isNamed(loop.source())) {
            Map<?, ?> map = link == null || link.part().equals("keySet") ? null : link.map();
            return loopOver(loop.source(), map, loop, map == null ? loop.elements() : loop.keysAndValues(map));
        }
        if (!loop.isEmpty()) {
            if (isOfConcurrentMap(loop) && held.stream().anyMatch(other -> other != loop && isOfConcurrentMap(other))) {
                throw new Refusal("two loops run over views of what may be one ConcurrentHashMap, and would come back"
                        + " apart. Keep the map in a variable");
            }
            requireAlone(backing, loop.source(), false);
        }
        List<@Nullable Object> rest = new ArrayList<>();
        loop.forEachKnown(rest::add);
        return loop.fails() ? loopOver(List.of(), null, loop, rest) : JdkCollections.elements("ArrayList", rest);
    }

    /** Such a map's entries are copies, so two loops over it have no objects in common by which to stay linked. */
    private boolean isOfConcurrentMap(Object loop) {
        Object view = loop instanceof LoopRest rest ? Wrappers.innermost(rest.source()) : null;
        return view != null && view.getClass().getNestHost() == ConcurrentHashMap.class && mapOf(view) == null;
    }

    private static Node loopOver(
            Collection<?> source, @Nullable Map<?, ?> map, LoopRest loop, List<@Nullable Object> rest) {
        List<@Nullable Object> items = new ArrayList<>(Arrays.<@Nullable Object>asList(source, map, loop.failsAt()));
        items.addAll(rest);
        return new Node(ViewForms.LOOP, List.of(), items);
    }

    private Node copyOfWrapper(String name, Object wrapper) {
        if (name.equals(Wrappers.AS_LIST)) { // Its array is of a type that cannot be named.
            return Node.of(name, (Object) new ArrayList<>((List<?>) wrapper).toArray());
        }
        requireAlone(Wrappers.innermost(wrapper), wrapper, false);
        if (wrapper instanceof SortedSet<?> set) {
            return Node.of(name, new TreeSet<>(set));
        } else if (wrapper instanceof SortedMap<?, ?> map) {
            return Node.of(name, new TreeMap<>(map));
        } else if (wrapper instanceof Collection<?> all && !(wrapper instanceof List || wrapper instanceof Set)) {
            return Node.of(name, new ArrayList<>(all));
        }
        return JdkCollections.unmodifiable(wrapper);
    }

    /** Only views that behave exactly as a copy does, or as a view of one, can be stored alone. */
    private Node copyOfView(Object view) {
        requireAlone(view, view, true);
        Class<?> host = view.getClass().getNestHost();
        if (view.getClass() == SUBLIST) {
            return JdkCollections.elements("ArrayList", (List<?>) view);
        } else if (view instanceof TreeSet<?> range) {
            return TreeRange.split(range);
        } else if (view instanceof NavigableSet<?> keys && host == TreeMap.class) {
            return Node.of("keySet", keysOnly(keys));
        } else if (view instanceof Collection<?> all && (host == HashMap.class || host == LinkedHashMap.class)) {
            String part = view.getClass().getSimpleName();
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (Object each : all) {
                if (each instanceof Map.Entry<?, ?> entry && part.endsWith("EntrySet")) {
                    map.put(entry.getKey(), entry.getValue());
                } else {
                    map.put(
                            view instanceof Set ? each : Integer.valueOf(map.size()),
                            view instanceof Set ? null : each);
                }
            }
            return Node.of(part.endsWith("EntrySet") ? "entrySet" : view instanceof Set ? "keySet" : "values", map);
        }
        throw Catalog.unstorable(view.getClass());
    }

    private static <T> Map<T, @Nullable Object> keysOnly(NavigableSet<T> keys) {
        Map<T, @Nullable Object> map = new TreeMap<>(keys.comparator());
        keys.forEach(key -> map.put(key, null));
        return map;
    }

    private void requireAlone(Object view, Object shown, boolean writable) {
        Class<?> rival = loose.rivalOf(view, shown, writable);
        if (rival != null) {
            throw new Refusal("this is a view, such as a subList or a headSet, which may share its contents with a "
                    + rival.getTypeName() + " that is also held. It would come back as a copy, and miss later writes."
                    + " Copy it yourself, as with new ArrayList<>(view), or take the view again after the call");
        }
    }
}
