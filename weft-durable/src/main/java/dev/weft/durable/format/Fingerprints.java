package dev.weft.durable.format;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hashes each object of a table together with what it leads to, so that objects of two tables can be compared however the
 * tables are ordered. Each round takes in one more level, which also makes cycles harmless.
 */
public final class Fingerprints {
    private static final int DEPTH = 8;
    private static final Set<String> UNORDERED_ELEMENTS = Set.of("HashSet", "Set", "PriorityQueue");
    private static final Set<String> UNORDERED_PAIRS = Set.of("HashMap", "ConcurrentHashMap", "Map");

    private Fingerprints() {}

    public static long[] of(List<Node> nodes) {
        long[] hashes = new long[nodes.size()];
        for (int round = 0; round < DEPTH; round++) {
            long[] previous = hashes;
            hashes = new long[nodes.size()];
            Arrays.setAll(hashes, node -> hash(nodes.get(node), previous));
            if (Arrays.equals(hashes, previous)) {
                break; // No object leads any deeper, so further rounds would change nothing.
            }
        }
        return hashes;
    }

    /** Sums the hashes of groups of items, so the order of the groups does not count, and the order within one does. */
    private static long hash(Node node, long[] hashes) {
        List<@Nullable Object> items = node.items();
        int group =
                UNORDERED_ELEMENTS.contains(node.type()) ? 1 : UNORDERED_PAIRS.contains(node.type()) ? 2 : items.size();
        long sum = node.type().hashCode();
        long part = 0;
        for (int i = 0; i < items.size(); i++) {
            part = mix(part, items.get(i) instanceof Ref ref ? hashes[ref.index()] : scalar(items.get(i)));
            if ((i + 1) % group == 0) {
                sum += part;
                part = 0;
            }
        }
        return sum;
    }

    private static long scalar(@Nullable Object item) {
        if (item == null) {
            return 0;
        }
        long content = item instanceof Raw raw
                ? Arrays.hashCode(raw.bytes())
                : item instanceof Long number ? number : item.hashCode();
        return mix(item.getClass().hashCode(), content);
    }

    private static long mix(long hash, long more) {
        long mixed = (hash + 1) * 0x9E3779B97F4A7C15L + more;
        return (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
    }
}
