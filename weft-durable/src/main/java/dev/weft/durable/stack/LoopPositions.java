package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable.Kind;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.views.LoopRest;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Loops;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A for-each loop, stored as its source and how many elements have been taken. That suits an array or a list. Any other
 * collection may iterate in another order after a load, so its source is stored as a {@link LoopRest}.
 */
final class LoopPositions {
    /** Follows the loop's name in the name of its count. */
    static final String TAKEN = ": taken";

    /** Follows the loop's name in the name of the static array that its source is a copy of. */
    static final String ORIGINAL = ": original";

    /** {@code original} is the array of a static field, whose elements a deploy may change, or null. */
    record Position(Object source, int taken, @Nullable Object original) {}

    private LoopPositions() {}

    /** Only a loop's iterator knows what is left, so this uses it up, and gives the frame another. */
    static Position read(Frame frame, Slot loop, Catalog catalog) {
        int number = (Integer) Objects.requireNonNull(loop.get(frame, 2));
        Object cursor = Objects.requireNonNull(loop.get(frame, 0));
        if (loop.kind() == Kind.ARRAY_LOOP) {
            return catalog.isNamed(cursor)
                    ? new Position(copyOf(cursor), number + 1, cursor)
                    : new Position(cursor, number + 1, null);
        }
        if (!(loop.get(frame, 1) instanceof Collection<?> source)) {
            throw new Refusal("the loop runs over an Iterable that is not a Collection, so what remains of it is"
                    + " unknown. Put the elements in a list first");
        }
        Iterator<?> iterator = (Iterator<?>) cursor;
        if (source instanceof List<?> list && catalog.keepsPositions(list)) {
            if (isStale(iterator)) {
                return new Position(new LoopRest(list, null, List.of(), number), 0, null);
            }
            Position position = new Position(list, Math.min(number, list.size()), null);
            write(frame, loop, position);
            return position;
        }
        Position position = new Position(LoopRest.drain(source, iterator), 0, null);
        write(frame, loop, position);
        return position;
    }

    /** Whether the list was modified under the loop, which therefore fails on its next turn. */
    private static boolean isStale(Iterator<?> iterator) {
        try {
            if (iterator.hasNext()) {
                iterator.next();
            }
            return false;
        } catch (ConcurrentModificationException | NoSuchElementException e) {
            return true;
        }
    }

    private static Object copyOf(Object array) {
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    static void write(Frame frame, Slot loop, Position position) {
        if (position.source instanceof LoopRest rest) {
            LoopRest.Position resumed = rest.resume();
            set(frame, loop, resumed.iterator(), resumed.source(), resumed.taken());
        } else if (position.source instanceof Collection<?> source) {
            requireWithin(position.taken, 0, source.size());
            set(frame, loop, Loops.iteratorAt(source, position.taken), source, position.taken);
        } else {
            int length = Array.getLength(position.source);
            requireWithin(position.taken, 1, length);
            boolean unchanged = position.original != null
                    && position.original.getClass() == position.source.getClass()
                    && Objects.deepEquals(position.original, position.source);
            set(frame, loop, unchanged ? position.original : position.source, length, position.taken - 1);
        }
    }

    private static void requireWithin(int taken, int least, int size) {
        if (taken < least || taken > size) {
            throw new Refusal("the loop has taken " + taken + " of " + size + " elements");
        }
    }

    private static void set(Frame frame, Slot loop, @Nullable Object cursor, Object bound, int number) {
        loop.set(frame, 0, cursor);
        loop.set(frame, 1, bound);
        loop.set(frame, 2, number);
    }
}
