package dev.weft.durable.forms;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.forms.Form.Keys;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's collections, each stored in the order that it iterates. Names and items are part of the format. */
@SuppressWarnings({"JdkObsolete", "NullAway"}) // Whether a collection takes null is its own affair.
public final class JdkCollections {
    private static final float LOAD_FACTOR = 0.75f;
    private static final int DEFAULT_CAPACITY = 16;

    private final FormTable table;

    private JdkCollections(FormTable table) {
        this.table = table;
    }

    public static void addTo(FormTable table) {
        JdkCollections collections = new JdkCollections(table);
        collections.addMutable();
        collections.addSorted();
        collections.addUnmodifiable();
    }

    private void addMutable() {
        sequence(ArrayList.class, ArrayList::new);
        sequence(LinkedList.class, size -> new LinkedList<>());
        sequence(ArrayDeque.class, ArrayDeque::new);
        sequence(ConcurrentLinkedQueue.class, size -> new ConcurrentLinkedQueue<>());
        collection(CopyOnWriteArrayList.class, Keys.NONE, size -> new CopyOnWriteArrayList<>());
        collection(HashSet.class, Keys.ALL, size -> new HashSet<>(capacity(size)));
        collection(LinkedHashSet.class, Keys.ALL, size -> new LinkedHashSet<>(capacity(size)));
        map(HashMap.class, size -> new HashMap<>(capacity(size)));
        map(ConcurrentHashMap.class, size -> new ConcurrentHashMap<>());
        headedMap(
                LinkedHashMap.class,
                JdkCollections::isInAccessOrder,
                parts -> new LinkedHashMap<>(
                        capacity(parts.items().size() / 2), LOAD_FACTOR, parts.item(0, Boolean.class)));
        Form fixedSize = Form.<List<Object>>filled(
                Keys.NONE,
                list -> elements("Arrays.asList", list),
                parts -> Arrays.asList(new Object[parts.items().size()]),
                (list, parts) -> Collections.copy(list, parts.items()));
        table.add("Arrays.asList", fixedSize); // Only format 1 has it: a list that is apart from its array.
    }

    /** The capacity that a hash table grows to as so many keys are added, which decides the order that it iterates in. */
    private static int capacity(int keys) {
        return Math.max(DEFAULT_CAPACITY, (int) Math.ceil(keys / (double) LOAD_FACTOR));
    }

    /** The map does not say, but an empty clone of it shows. */
    @SuppressWarnings({"unchecked", "NonApiType"})
    private static boolean isInAccessOrder(LinkedHashMap<Object, Object> map) {
        Map<Object, Object> probe = (Map<Object, Object>) map.clone();
        probe.clear();
        List.of(0, 1, 0).forEach(key -> probe.put(key, key));
        return probe.keySet().iterator().next().equals(1);
    }

    private void addSorted() {
        this.<TreeSet<Object>>sorted(TreeSet.class, TreeSet::comparator, TreeSet::new);
        this.<PriorityQueue<Object>>sorted(PriorityQueue.class, PriorityQueue::comparator, PriorityQueue::new);
        this.<TreeMap<Object, Object>>headedMap(
                TreeMap.class, TreeMap::comparator, parts -> new TreeMap<>(order(parts)));
        constant("naturalOrder", Comparator.<String>naturalOrder());
        constant("reverseOrder", Comparator.<String>reverseOrder());
        constant("caseInsensitiveOrder", String.CASE_INSENSITIVE_ORDER);
    }

    private void addUnmodifiable() {
        unmodifiable(
                "List",
                Keys.NONE,
                parts -> parts.items().stream().toList(),
                List.of(),
                List.of(1),
                Stream.empty().toList(),
                List.of(1, 2, 3).subList(0, 1),
                Collections.emptyList(),
                Collections.singletonList(1));
        // The backings are of anonymous classes, which have no form. So a save stores these as it found them, and not
        // as
        // wrappers of a mutable collection.
        unmodifiable(
                "Set",
                Keys.ALL,
                parts -> Collections.unmodifiableSet(addAll(new LinkedHashSet<>() {}, parts, 0)),
                Set.of(),
                Set.of(1),
                Collections.emptySet(),
                Collections.singleton(1));
        unmodifiable(
                "Map",
                Keys.EVEN,
                parts -> Collections.unmodifiableMap(putAll(new LinkedHashMap<>() {}, parts, 0)),
                Map.of(),
                Map.of(1, 1),
                Collections.emptyMap(),
                Collections.singletonMap(1, 1));
        unmodifiable(
                "SortedSet",
                Keys.ALL,
                parts -> Collections.unmodifiableSet(addAll(new TreeSet<>(order(parts)) {}, parts, 1)));
        unmodifiable(
                "SortedMap",
                Keys.ODD,
                parts -> Collections.unmodifiableMap(putAll(new TreeMap<>(order(parts)) {}, parts, 1)));
    }

    private void unmodifiable(String name, Keys keys, Function<Node, Object> create, Object... samples) {
        Class<?>[] classes = Stream.of(samples).map(Object::getClass).toArray(Class<?>[]::new);
        table.addImmutable(
                name, Form.built(keys, JdkCollections::unmodifiable, create).ofContainer(), classes);
    }

    /** Takes apart a list, set or map that is to come back as an unmodifiable copy. */
    public static Node unmodifiable(Object value) {
        if (value instanceof Map<?, ?> map) {
            return withOrder(entries("Map", map), map.keySet());
        }
        return value instanceof Set<?> set ? withOrder(elements("Set", set), set) : elements("List", (List<?>) value);
    }

    /** A wrapper hides what it wraps, but a sorted collection finds its keys by a comparator, which must come along. */
    private static Node withOrder(Node unsorted, Set<?> keys) {
        Spliterator<?> order = keys.spliterator();
        if (!order.hasCharacteristics(Spliterator.SORTED)) {
            return unsorted;
        }
        return headed(order.getComparator(), new Node("Sorted" + unsorted.type(), List.of(), unsorted.items()));
    }

    private void constant(String name, Object value) {
        table.addImmutable(name, Form.built(Keys.NONE, same -> Node.of(name), parts -> value), value.getClass());
    }

    private void sequence(Class<?> type, IntFunction<Collection<Object>> create) {
        table.add(type.getSimpleName(), new SequenceForm(type.getSimpleName(), create), type);
    }

    private void collection(Class<?> type, Keys keys, IntFunction<Collection<Object>> create) {
        String name = type.getSimpleName();
        Form form = Form.<Collection<Object>>filled(
                        keys,
                        value -> elements(name, value),
                        parts -> create.apply(parts.items().size()),
                        (value, parts) -> addAll(value, parts, 0))
                .ofContainer();
        table.add(name, form, type);
    }

    private <T extends Collection<Object>> void sorted(
            Class<?> type, Function<T, @Nullable Object> comparator, Function<Comparator<Object>, T> create) {
        Function<T, Node> split = value -> headed(comparator.apply(value), elements(type.getSimpleName(), value));
        Form form = Form.<T>filled(
                        Keys.ALL, split, parts -> create.apply(order(parts)), (value, parts) -> addAll(value, parts, 1))
                .ofContainer();
        table.add(type.getSimpleName(), form, type);
    }

    private void map(Class<?> type, IntFunction<Map<Object, Object>> create) {
        String name = type.getSimpleName();
        Form form = Form.<Map<Object, Object>>filled(
                        Keys.EVEN,
                        value -> entries(name, value),
                        parts -> create.apply(parts.items().size() / 2),
                        (value, parts) -> putAll(value, parts, 0))
                .ofContainer();
        table.add(name, form, type);
    }

    /** A map whose first item says how it is ordered. */
    private <T extends Map<Object, Object>> void headedMap(
            Class<?> type, Function<T, @Nullable Object> head, Function<Node, T> create) {
        Form form = Form.<T>filled(
                        Keys.ODD,
                        value -> headed(head.apply(value), entries(type.getSimpleName(), value)),
                        create,
                        (value, parts) -> putAll(value, parts, 1))
                .ofContainer();
        table.add(type.getSimpleName(), form, type);
    }

    @SuppressWarnings("unchecked")
    private static @Nullable Comparator<Object> order(Node parts) {
        return (Comparator<Object>) parts.items().get(0);
    }

    public static Node elements(String name, Collection<?> collection) {
        return new Node(name, List.of(), new ArrayList<>(collection));
    }

    public static Node entries(String name, Map<?, ?> map) {
        List<@Nullable Object> items = new ArrayList<>(2 * map.size() + 1);
        map.forEach((key, value) -> {
            items.add(key);
            items.add(value);
        });
        return new Node(name, List.of(), items);
    }

    /** Puts an item in front of a collection's own. */
    public static Node headed(@Nullable Object head, Node contents) {
        contents.items().add(0, head);
        return contents;
    }

    public static Map<Object, Object> putAll(Map<Object, Object> map, Node parts, int first) {
        for (int i = first; i < parts.items().size(); i += 2) {
            map.put(parts.items().get(i), parts.items().get(i + 1));
        }
        checkNoneMerged(first + 2 * map.size(), parts);
        return map;
    }

    private static <T extends Collection<Object>> T addAll(T collection, Node parts, int first) {
        List<@Nullable Object> items = parts.items();
        collection.addAll(first == 0 ? items : items.subList(first, items.size()));
        checkNoneMerged(first + collection.size(), parts);
        return collection;
    }

    private static void checkNoneMerged(int items, Node parts) {
        if (items != parts.items().size()) {
            throw new Refusal("two keys of a stored " + parts.type() + " are now equal, so one would be lost");
        }
    }
}
