package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the work of hashing and comparing one snapshot's keys. Shared references let a few bytes describe a key that
 * takes years to hash, and keys with one hash code are each compared with all the others. A save counts as a load does, so
 * that it writes nothing that would be refused.
 */
final class Hashing {
    private static final long LIMIT = 100_000_000;

    /** So few items cost little, however their keys collide. */
    private static final int FEW = 64;

    /** These compare their keys, at a cost that the user's code decides. */
    private static final Set<String> SORTED = Set.of("TreeSet", "TreeMap", "PriorityQueue", "SortedSet", "SortedMap");

    /** These have the {@code hashCode} of {@code Object}. */
    private static final Set<String> BY_IDENTITY =
            Set.of("AtomicReference", "ArrayDeque", "ConcurrentLinkedQueue", "PriorityQueue");

    private final List<Node> nodes;
    private final IntFunction<Form> forms;
    private final IntFunction<@Nullable Object> objects;

    /** Follows only what a {@code hashCode} does, so that a cycle which it would not take hides nothing. */
    private @Nullable Components hashed;

    /** How many values the {@code hashCode} of each object may visit; known once a key has led to it. */
    private long[] weights = {};

    private long total;

    Hashing(List<Node> nodes, IntFunction<Form> forms, IntFunction<@Nullable Object> objects) {
        this.nodes = nodes;
        this.forms = forms;
        this.objects = objects;
    }

    /** Counts the keys of an object, once they exist. */
    void add(int node) {
        Form form = forms.apply(node);
        if (!hashesKeys(nodes.get(node), form)) {
            return;
        }
        List<@Nullable Object> items = nodes.get(node).items();
        for (int i = 0; i < items.size(); i++) {
            if (form.isKey(i)) {
                if (items.get(i) instanceof Ref ref) {
                    weighFrom(ref.index());
                }
                total += weightOf(items.get(i));
            }
        }
        if (total > LIMIT) {
            throw new Refusal("the keys of its sets and maps hold more than " + LIMIT + " values in all");
        }
        if (mayCollide(nodes.get(node), form)) {
            addCollisions(nodes.get(node), form);
        }
    }

    /** Whether collisions could be costly. A hash table keeps scalars of one class in order, and so compares few. */
    static boolean mayCollide(Node node, Form form) {
        if (node.items().size() <= FEW || !hashesKeys(node, form)) {
            return false;
        }
        Class<?> only = null;
        for (int i = 0; i < node.items().size(); i++) {
            Object item = node.items().get(i);
            if (item != null && form.isKey(i)) {
                if (item instanceof Ref || (only != null && only != item.getClass())) {
                    return true;
                }
                only = item.getClass();
            }
        }
        return false;
    }

    private static boolean hashesKeys(Node node, Form form) {
        return form.hasKeys() && !SORTED.contains(node.type());
    }

    /** Each pair of keys with one hash code costs the weight of the lighter. */
    private void addCollisions(Node node, Form form) {
        long[] keys = new long[node.items().size()]; // The hash code in the high half, and the weight in the low.
        int count = 0;
        for (int i = 0; i < keys.length; i++) {
            Object item = node.items().get(i);
            if (form.isKey(i)) {
                long hash = Objects.hashCode(item instanceof Ref ref ? objects.apply(ref.index()) : item);
                keys[count++] = (hash << Integer.SIZE) | weightOf(item);
            }
        }
        Arrays.sort(keys, 0, count);
        long lighter = 0;
        for (int i = 1; i < count; i++) {
            lighter = keys[i] >> Integer.SIZE == keys[i - 1] >> Integer.SIZE ? lighter + (int) keys[i - 1] : 0;
            total += lighter;
            if (total > LIMIT) {
                throw new Refusal("so many keys of a " + node.type() + " share a hash code that comparing them would"
                        + " visit more than " + LIMIT + " values. Give them a better hashCode, or use a sorted one");
            }
        }
    }

    private boolean hashesItems(int node) {
        return forms.apply(node).hashesItems()
                && !BY_IDENTITY.contains(nodes.get(node).type());
    }

    private void weighFrom(int key) {
        Components search = hashed;
        if (search == null) {
            weights = new long[nodes.size()];
            search = new Components(
                    nodes,
                    (node, item) -> hashesItems(node) && forms.apply(node).needs(nodes.get(node), item),
                    node -> false);
        }
        hashed = null; // A search that throws cannot be used again.
        search.from(key, members -> members.forEach(this::weigh));
        hashed = search;
    }

    private void weigh(int node) {
        long weight = 1;
        if (hashesItems(node)) {
            for (Object item : nodes.get(node).items()) {
                weight = Math.min(weight + weightOf(item), 2 * LIMIT);
            }
        }
        weights[node] = weight;
    }

    private long weightOf(@Nullable Object item) {
        return item instanceof Ref ref ? weights[ref.index()] : item instanceof Raw raw ? raw.bytes().length : 1;
    }
}
