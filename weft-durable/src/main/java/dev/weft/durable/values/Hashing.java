package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.format.Table;
import dev.weft.durable.forms.Form;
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

    private final Table table;
    private final IntFunction<Form> forms;

    /** Follows only what a {@code hashCode} does, so that a cycle which it would not take hides nothing. */
    private @Nullable Components hashed;

    /** How many values the {@code hashCode} of each object may visit; known once a key has led to it. */
    private int[] weights = {};

    private long total;

    Hashing(Table table, IntFunction<Form> forms) {
        this.table = table;
        this.forms = forms;
    }

    /**
     * Whether the keys of a collection, whose items are live, need counting. Scalars and enum constants take no longer to
     * hash than to read, and a hash table keeps those of one class in order, so it compares few.
     */
    static boolean mayBeCostly(Node parts, Form form) {
        if (!form.hasKeys() || SORTED.contains(parts.type())) {
            return false;
        }
        List<@Nullable Object> items = parts.items();
        Class<?> last = null;
        for (int i = 0; i < items.size(); i++) {
            Object item = items.get(i);
            if (item != null && item.getClass() != last && form.isKey(i)) {
                if (!(Scalars.isScalar(item) || item instanceof Enum) || (last != null && items.size() > FEW)) {
                    return true;
                }
                last = item.getClass();
            }
        }
        return false;
    }

    /** Counts the keys of an object, once they exist. {@code parts} are its live items. */
    void add(int node, Node parts) {
        Form form = forms.apply(node);
        if (!mayBeCostly(parts, form)) {
            return;
        }
        int[] itemWeights = new int[parts.items().size()];
        Arrays.fill(itemWeights, 1);
        for (int edge = table.firstEdge(node); edge < table.edgesEnd(node); edge++) {
            if (form.isKey(table.itemOf(edge))) {
                int weight = weightOf(table.targetOf(edge));
                itemWeights[table.itemOf(edge)] = weight;
                total += weight;
            }
        }
        if (total > LIMIT) {
            throw new Refusal("the keys of its sets and maps hold more than " + LIMIT + " values in all");
        }
        if (itemWeights.length > FEW) {
            addCollisions(parts, form, itemWeights);
        }
    }

    /** Each pair of keys with one hash code costs the weight of the lighter. */
    private void addCollisions(Node parts, Form form, int[] itemWeights) {
        long[] keys = new long[itemWeights.length]; // The hash code in the high half, and the weight in the low.
        int count = 0;
        for (int i = 0; i < keys.length; i++) {
            if (form.isKey(i)) {
                keys[count++] = ((long) Objects.hashCode(parts.items().get(i)) << Integer.SIZE) | itemWeights[i];
            }
        }
        Arrays.sort(keys, 0, count);
        long lighter = 0;
        for (int i = 1; i < count; i++) {
            lighter = keys[i] >> Integer.SIZE == keys[i - 1] >> Integer.SIZE ? lighter + (int) keys[i - 1] : 0;
            total += lighter;
            if (total > LIMIT) {
                throw new Refusal("so many keys of a " + parts.type() + " share a hash code that comparing them would"
                        + " visit more than " + LIMIT + " values. Give them a better hashCode, or use a sorted one");
            }
        }
    }

    private boolean hashesItems(int node) {
        return forms.apply(node).hashesItems() && !BY_IDENTITY.contains(table.type(node));
    }

    private int weightOf(int key) {
        Components search = hashed;
        if (search == null) {
            weights = new int[table.size()];
            search = new Components(
                    table,
                    (node, item, target) -> hashesItems(node)
                            && forms.apply(node).needs(table.shape(node).fields(), item));
        }
        hashed = null; // A search that throws cannot be used again.
        search.from(key, members -> {
            for (int member : members) {
                weigh(member);
            }
        });
        hashed = search;
        return weights[key];
    }

    private void weigh(int node) {
        long weight = 1;
        if (hashesItems(node)) {
            int end = table.edgesEnd(node);
            weight += StoredItems.holdsBytes(table.type(node))
                    ? table.byteCount(node)
                    : table.itemCount(node) - (end - table.firstEdge(node));
            for (int edge = table.firstEdge(node); edge < end; edge++) {
                weight += weights[table.targetOf(edge)];
            }
        }
        weights[node] = (int) Math.min(weight, 2 * LIMIT);
    }
}
