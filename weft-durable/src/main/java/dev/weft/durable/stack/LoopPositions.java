package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable.Kind;
import dev.weft.durable.stack.StoredMethod.Slot;
import dev.weft.durable.values.Catalog;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Loops;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * A for-each loop, stored as an array or a list and how many of its elements have been taken. Any other collection may
 * iterate in another order in another JVM, so what remains of it is stored as a list.
 */
final class LoopPositions {
    /** Follows the loop's name in the name of its count. */
    static final String TAKEN = ": taken";

    record Position(Object source, int taken) {}

    private LoopPositions() {}

    static Position read(Frame frame, Slot loop, Catalog catalog) {
        int number = (Integer) Objects.requireNonNull(loop.get(frame, 2));
        if (loop.kind() == Kind.ARRAY_LOOP) {
            return new Position(Objects.requireNonNull(loop.get(frame, 0)), number + 1);
        }
        if (!(loop.get(frame, 1) instanceof Collection<?> source)) {
            throw new Refusal("the loop runs over an Iterable that is not a Collection, so what remains of it is"
                    + " unknown. Put the elements in a list first");
        }
        List<@Nullable Object> rest = new ArrayList<>();
        if (source instanceof CopyOnWriteArrayList
                || source.getClass().getName().startsWith("java.util.concurrent.")) {
            // These may change under a loop, and then only its own iterator knows what is left. It is used up here.
            ((Iterator<?>) Objects.requireNonNull(loop.get(frame, 0))).forEachRemaining(rest::add);
            write(frame, loop, new Position(rest, 0));
        } else if (number > source.size()) {
            throw new Refusal("the collection has shrunk while the loop was running over it");
        } else if (source instanceof List && catalog.isBuiltIn(source)) {
            return new Position(source, number);
        } else {
            Loops.iteratorAt(source, number).forEachRemaining(rest::add);
        }
        return new Position(rest, 0);
    }

    static void write(Frame frame, Slot loop, Position position) {
        boolean array = loop.kind() == Kind.ARRAY_LOOP;
        int size = array ? Array.getLength(position.source) : ((List<?>) position.source).size();
        if (position.taken < (array ? 1 : 0) || position.taken > size) {
            throw new Refusal("the loop has taken " + position.taken + " of " + size + " elements");
        }
        loop.set(frame, 0, array ? position.source : Loops.iteratorAt((List<?>) position.source, position.taken));
        loop.set(frame, 1, array ? size : position.source);
        loop.set(frame, 2, array ? position.taken - 1 : position.taken);
    }
}
