package dev.weft.durable.views;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of a {@code headSet}, {@code tailSet} or {@code subSet}, outside which it takes no elements. No method gives
 * them. But a set in natural order compares a key with its bounds, so a key of our own making gets to see them.
 */
public final class TreeRange {
    /** The items are a whole set, whether the view descends, and for each end its bound or null and whether that is in. */
    public static final String TYPE = "range";

    /** A key that compares with the set's own as it is told to. */
    @SuppressWarnings("ComparableType")
    private record Key(ToIntFunction<Object> order) implements Comparable<Object> {
        @Override
        public int compareTo(Object other) {
            return other instanceof Key ? 0 : order.applyAsInt(other);
        }
    }

    private final NavigableSet<Object> ascending;

    private TreeRange(NavigableSet<Object> ascending) {
        this.ascending = ascending;
    }

    /** The node for a view whose set nothing else holds. */
    @SuppressWarnings("unchecked")
    public static Node split(NavigableSet<?> view) {
        boolean descends = view.comparator() != null;
        NavigableSet<Object> ascending = (NavigableSet<Object>) (descends ? view.descendingSet() : view);
        if (ascending.comparator() != null) {
            throw new Refusal("this is a view of a TreeSet with a comparator, and would come back without its bounds."
                    + " Copy it yourself, as with new TreeSet<>(view)");
        }
        return new TreeRange(ascending).split(descends);
    }

    @SuppressWarnings("unchecked")
    public static NavigableSet<?> create(Node parts) {
        NavigableSet<Object> view = parts.item(0, NavigableSet.class);
        Object low = parts.items().get(2);
        Object high = parts.items().get(4);
        view = low == null ? view : view.tailSet(low, parts.item(3, Boolean.class));
        view = high == null ? view : view.headSet(high, parts.item(5, Boolean.class));
        return parts.item(1, Boolean.class) ? view.descendingSet() : view;
    }

    private Node split(boolean descends) {
        List<Object> seen = new ArrayList<>();
        for (int answer : new int[] {-1, 1}) {
            isInRange(new Key(bound -> {
                seen.add(bound);
                return answer;
            }));
        }
        Object low = boundAmong(seen, -1);
        Object high = boundAmong(seen, 1);
        Set<Object> whole = new TreeSet<>(new ArrayList<>(ascending));
        return Node.of(
                TYPE, whole, descends, low, low != null && isInRange(low), high, high != null && isInRange(high));
    }

    /** The candidate that has the range on one side of it and not on the other; null if that end is open. */
    @SuppressWarnings("unchecked")
    private @Nullable Object boundAmong(List<Object> candidates, int outside) {
        for (Object candidate : candidates) {
            IntFunction<Key> beside = side -> new Key(other -> {
                int order = ((Comparable<Object>) candidate).compareTo(other);
                return order == 0 ? side : order;
            });
            if (!isInRange(beside.apply(outside)) && (isInRange(candidate) || isInRange(beside.apply(-outside)))) {
                return candidate;
            }
        }
        return null;
    }

    private boolean isInRange(Object key) {
        try {
            NavigableSet<Object> unused = ascending.subSet(key, true, key, true);
            return true;
        } catch (IllegalArgumentException outOfRange) {
            return false;
        }
    }
}
