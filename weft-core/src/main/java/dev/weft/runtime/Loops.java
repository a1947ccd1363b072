package dev.weft.runtime;

import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The for-each loops of one method. A copy of its frame needs an iterator of its own for each that it is inside. */
public final class Loops {
    /** The fields of a frame that hold one loop. */
    private record Loop(int iterator, int source, int count) {}

    /** By point. Each is filled in on first use; threads that race store equal, immutable lists. */
    private final @Nullable List<Loop>[] around;

    @SuppressWarnings({"unchecked", "rawtypes"})
    private Loops(int points) {
        around = new List[points];
    }

    /** Returns null if no point of the method, given as text, is inside a loop. */
    static @Nullable Loops of(List<String> points) {
        for (String point : points) {
            if (point.contains("\nITERATOR ")) {
                return new Loops(points.size());
            }
        }
        return null;
    }

    /**
     * Makes an iterator that has already taken {@code count} elements.
     *
     * @throws ConcurrentModificationException if there are no longer that many
     */
    public static Iterator<?> iteratorAt(Collection<?> source, int count) {
        // Another's list may override iterator() and leave listIterator() as it was.
        if (source instanceof List<?> list
                && list.getClass().getModule() == List.class.getModule()
                && count <= list.size()) {
            return list.listIterator(count);
        }
        Iterator<?> iterator = source.iterator();
        for (int i = 0; i < count; i++) {
            if (!iterator.hasNext()) {
                throw new ConcurrentModificationException("A suspended for-each loop has taken " + count
                        + " elements of a collection that now has only " + i);
            }
            iterator.next();
        }
        return iterator;
    }

    void renew(Frame original, Frame copy) {
        for (Loop loop : around(original)) {
            if (!(Values.reference(original, loop.source) instanceof Collection<?> source)) {
                throw refusal(original);
            }
            Values.setReference(copy, loop.iterator, iteratorAt(source, (int) Values.primitive(original, loop.count)));
        }
    }

    private List<Loop> around(Frame frame) {
        List<Loop> known = around[frame.point];
        if (known == null) {
            List<Loop> found = new ArrayList<>();
            List<Point.Value> values = frame.code.point(frame.point).values();
            for (int i = 0; i < values.size(); i++) {
                if (values.get(i).role() == Point.Role.ITERATOR) {
                    found.add(new Loop(
                            values.get(i).index(),
                            values.get(i + 1).index(),
                            values.get(i + 2).index()));
                }
            }
            around[frame.point] = known = List.copyOf(found);
        }
        return known;
    }

    private static boolean isInJdkCall(Frame frame) {
        return frame.code.name().contains(Linker.MARK)
                || frame.code.owner().getPackageName().equals(Loops.class.getPackageName() + ".jdk");
    }

    /** Says why a frame that is inside a loop or a {@code yieldAll} cannot be copied. */
    public static IllegalStateException refusal(Frame frame) {
        Frame user = frame;
        if (isInJdkCall(frame)) {
            while (isInJdkCall(user) && user.caller != null) {
                user = user.caller;
            }
            return new IllegalStateException("Cannot copy the call of a stream, collection or iterator at "
                    + user.toStackTraceElement() + ": its position cannot be duplicated. Write it as a for-each loop"
                    + " over a collection or an array");
        }
        while (user.code.name().equals("yieldAll") && user.caller != null) {
            user = user.caller;
        }
        return new IllegalStateException("Cannot copy the " + (user == frame ? "for-each loop" : "yieldAll") + " at "
                + user.toStackTraceElement() + ": it runs over an Iterable that is not a Collection, whose position"
                + " cannot be duplicated. Put the elements in a collection or an array first");
    }
}
