package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the work of hashing one snapshot's keys, since shared references let a few bytes describe a key that takes years.
 * A save counts as a load does, so that it writes nothing that would be refused.
 */
final class Hashing {
    private static final long LIMIT = 100_000_000;

    /** These compare their keys, at a cost that the user's code decides. */
    private static final Set<String> SORTED = Set.of("TreeSet", "TreeMap", "PriorityQueue", "SortedSet", "SortedMap");

    private final List<Node> nodes;

    /** How many values the {@code hashCode} of each object may visit. */
    private final long[] weights;

    private long total;

    Hashing(List<Node> nodes) {
        this.nodes = nodes;
        this.weights = new long[nodes.size()];
    }

    /** Counts an object, after its items. */
    void add(int node, Form form) {
        List<@Nullable Object> items = nodes.get(node).items();
        boolean hashes = !SORTED.contains(nodes.get(node).type());
        long own = 1;
        for (int i = 0; i < items.size(); i++) {
            Object item = items.get(i);
            long weight =
                    item instanceof Ref ref ? weights[ref.index()] : item instanceof Raw raw ? raw.bytes().length : 1;
            own = Math.min(own + weight, 2 * LIMIT);
            total += hashes && form.isKey(i) ? weight : 0;
        }
        weights[node] = form.hashesItems() ? own : 1;
        if (total > LIMIT) {
            throw new Refusal("the keys of its sets and maps hold more than " + LIMIT + " values in all");
        }
    }
}
