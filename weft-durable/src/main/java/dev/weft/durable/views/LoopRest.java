package dev.weft.durable.views;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What remains of a for-each loop over a collection whose order may not survive a reload. It keeps the remaining elements
 * in their order, and the collection too, so that the loop still sees later writes as the JDK's iterator would.
 */
public final class LoopRest extends AbstractCollection<@Nullable Object> {
    /** What a frame keeps of a loop: an iterator, and a source that gives the same one after {@code taken} elements. */
    public record Position(Iterator<?> iterator, Collection<?> source, int taken) {}

    /** The {@code failsAt} of a loop whose source has not been modified under it. */
    public static final int NEVER = -1;

    /** The {@code failsAt} of a loop that fails after its remaining elements, whatever size its source then has. */
    private static final int ALWAYS = Integer.MAX_VALUE;

    private final Collection<?> source;
    private final @Nullable Map<?, ?> map;
    private final List<@Nullable Object> elements;
    private final int failsAt;

    /**
     * Makes the rest of a loop.
     *
     * @param source what the loop runs over
     * @param map the map, if the source is its values or entries and it is known. The elements are then entries that
     *     pair each remaining key with its last known value
     * @param failsAt if the source was modified under the loop, how many elements the loop had taken. Like a list's own
     *     iterator, it then fails unless that is the end of the source
     */
    public LoopRest(Collection<?> source, @Nullable Map<?, ?> map, List<@Nullable Object> elements, int failsAt) {
        this.source = source;
        this.map = map;
        this.elements = elements;
        this.failsAt = failsAt;
    }

    /** Uses up a loop's iterator, which alone knows what is left. {@link #resume} gives one to take its place. */
    public static LoopRest drain(Collection<?> source, Iterator<?> iterator) {
        if (iterator instanceof Cursor cursor) {
            return cursor.rest();
        }
        List<@Nullable Object> elements = new ArrayList<>();
        try {
            while (iterator.hasNext()) {
                elements.add(iterator.next());
            }
            return new LoopRest(source, null, elements, NEVER);
        } catch (ConcurrentModificationException e) {
            return new LoopRest(source, null, elements, ALWAYS);
        }
    }

    public Collection<?> source() {
        return source;
    }

    public List<@Nullable Object> elements() {
        return elements;
    }

    /** Gives each remaining element as it is now, without asking the source. */
    public void forEachKnown(Consumer<@Nullable Object> action) {
        for (Object element : elements) {
            action.accept(
                    map != null && !(source instanceof Set) && element instanceof Map.Entry<?, ?> pair
                            ? pair.getValue()
                            : element);
        }
    }

    public int failsAt() {
        return failsAt;
    }

    public boolean isStale() {
        return failsAt != NEVER;
    }

    /** Whether the loop would fail now, were it to ask for an element after the remaining ones. */
    public boolean fails() {
        if (failsAt == NEVER || failsAt == ALWAYS) {
            return failsAt == ALWAYS;
        }
        return Wrappers.innermost(source) instanceof LinkedList ? failsAt < source.size() : failsAt != source.size();
    }

    /** The remaining keys and their values, alternating, given the map whose values or entries the source is. */
    public List<@Nullable Object> keysAndValues(Map<?, ?> owner) {
        Deque<Map.Entry<?, ?>> pairs = new ArrayDeque<>();
        if (map != null || source instanceof Set) {
            elements.forEach(entry -> pairs.add((Map.Entry<?, ?>) Objects.requireNonNull(entry)));
        } else {
            // Values do not say what their keys are, but they come in the order of the map's last entries.
            Object[] entries = owner.entrySet().toArray();
            int end = entries.length;
            for (int i = elements.size() - 1; i >= 0; i--) {
                int at = end - 1;
                while (at >= 0 && ((Map.Entry<?, ?>) entries[at]).getValue() != elements.get(i)) {
                    at--;
                }
                end = at < 0 ? end : at;
                pairs.push(at < 0 ? pair(null, elements.get(i)) : (Map.Entry<?, ?>) entries[at]);
            }
        }
        List<@Nullable Object> flat = new ArrayList<>();
        pairs.forEach(pair -> Collections.addAll(flat, pair.getKey(), pair.getValue()));
        return flat;
    }

    public static Map.Entry<?, ?> pair(@Nullable Object key, @Nullable Object value) {
        return new AbstractMap.SimpleImmutableEntry<>(key, value);
    }

    /** Goes on with the source's own iterator if that ends with the remaining elements, and otherwise with a stand-in. */
    public Position resume() {
        boolean usable = !isStale() && isUsable(source);
        Object[] all = usable ? (map == null ? source : map.entrySet()).toArray() : new Object[0];
        int taken = all.length - elements.size();
        if (usable
                && taken >= 0
                && IntStream.range(taken, all.length).allMatch(i -> same(all[i], elements.get(i - taken)))) {
            Iterator<?> own = source.iterator();
            Object last = null;
            for (int i = 0; i < taken && own.hasNext(); i++) {
                last = own.next();
            }
            // Another thread may have changed a concurrent source meanwhile.
            boolean isValue = map != null && !(source instanceof Set);
            if (taken == 0 || same(last, isValue ? ((Map.Entry<?, ?>) all[taken - 1]).getValue() : all[taken - 1])) {
                return new Position(own, source, taken);
            }
        }
        return new Position(iterator(), this, 0);
    }

    /** A sublist throws once its list has been modified behind its back. */
    private static boolean isUsable(Collection<?> source) {
        try {
            int unused = source.size();
            return true;
        } catch (ConcurrentModificationException e) {
            return false;
        }
    }

    /** Never calls the {@code equals} of a loaded object, whose cost has no bound. */
    private boolean same(@Nullable Object one, @Nullable Object other) {
        if (one instanceof Map.Entry<?, ?> a
                && other instanceof Map.Entry<?, ?> b
                && (map != null || source instanceof Set)) {
            return isSameValue(a.getKey(), b.getKey());
        }
        return isSameValue(one, other);
    }

    private static boolean isSameValue(@Nullable Object one, @Nullable Object other) {
        boolean scalar =
                one instanceof String || one instanceof Number || one instanceof Character || one instanceof Boolean;
        return one == other || (scalar && Objects.equals(one, other));
    }

    @Override
    public Iterator<@Nullable Object> iterator() {
        return new Cursor();
    }

    @Override
    public int size() {
        return elements.size();
    }

    /**
     * Gives the remaining elements as the source's kind of iterator would. A concurrent map's has always fetched the next
     * key already, and passes over later ones that have been removed. Any other fails once the source gains or loses an
     * element.
     */
    private final class Cursor implements Iterator<@Nullable Object> {
        private final String backing = Wrappers.innermost(source).getClass().getName();
        private final boolean concurrent = backing.startsWith("java.util.concurrent.Concurrent");

        /** Advanced in step with this one, for no other reason than that it fails when the source has been modified. */
        private final Iterator<?> tripwire = backing.startsWith("java.util.") && !concurrent && isUsable(source)
                ? source.iterator()
                : Collections.emptyIterator();

        private final Map<@Nullable Object, Map.Entry<?, ?>> entries = new HashMap<>();
        private int next;

        LoopRest rest() {
            return new LoopRest(source, map, new ArrayList<>(elements.subList(next, elements.size())), failsAt);
        }

        @Override
        public boolean hasNext() {
            return next < elements.size() || fails();
        }

        @Override
        public @Nullable Object next() {
            if (next == elements.size()) {
                throw isStale() ? new ConcurrentModificationException() : new NoSuchElementException();
            }
            if (tripwire.hasNext()) {
                tripwire.next();
            }
            Object element = elements.get(next++);
            while (concurrent && next < elements.size() && wasRemoved(elements.get(next))) {
                next++;
            }
            return map == null ? element : current(map, (Map.Entry<?, ?>) Objects.requireNonNull(element));
        }

        private boolean wasRemoved(@Nullable Object element) {
            if (map != null && element instanceof Map.Entry<?, ?> pair) {
                return pair.getKey() == null || !map.containsKey(pair.getKey());
            }
            return source instanceof Set && !(element instanceof Map.Entry) && !source.contains(element);
        }

        private @Nullable Object current(Map<?, ?> owner, Map.Entry<?, ?> pair) {
            Map.Entry<?, ?> entry;
            if (concurrent) {
                Object value = pair.getKey() == null ? null : owner.get(pair.getKey());
                entry = new WriteThroughEntry(owner, pair.getKey(), value == null ? pair.getValue() : value);
            } else {
                if (entries.isEmpty()) { // Not get, which counts as a write to a map that is in access order.
                    (source instanceof Set ? source : owner.entrySet())
                            .forEach(each -> entries.put(((Map.Entry<?, ?>) each).getKey(), (Map.Entry<?, ?>) each));
                }
                entry = entries.getOrDefault(pair.getKey(), pair);
            }
            return source instanceof Set ? entry : entry.getValue();
        }
    }
}
