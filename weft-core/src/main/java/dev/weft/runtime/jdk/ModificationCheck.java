package dev.weft.runtime.jdk;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;

/**
 * Tells whether a fail-fast collection has been structurally modified since the check was made. A collection's count of
 * modifications is private, so each check holds a view or an iterator that compares that count when it is used.
 */
interface ModificationCheck extends Runnable {
    ModificationCheck NONE = () -> {};

    /** Throws {@link ConcurrentModificationException} if it has. Only an {@link ArrayList}'s may be run twice. */
    @Override
    void run();

    @SuppressWarnings("ReturnValueIgnored") // Asking a view for its size compares the count.
    static ModificationCheck ofArrayList(List<?> list) {
        return list.subList(0, 0)::size;
    }

    static ModificationCheck of(Collection<?> collection) {
        if (collection.getClass() == ArrayList.class) {
            return ofArrayList((List<?>) collection);
        }
        if (collection.isEmpty()) {
            return () -> {
                if (!collection.isEmpty()) {
                    throw new ConcurrentModificationException();
                }
            };
        }
        if (collection instanceof ArrayDeque<?> deque) {
            return ofTail(deque);
        }
        Iterator<?> untouched = collection.iterator();
        return untouched::next;
    }

    /** A deque counts nothing. It only notices that its tail has moved, and so does a spliterator of its last element. */
    private static ModificationCheck ofTail(ArrayDeque<?> deque) {
        Spliterator<?> last = deque.spliterator();
        while (last.trySplit() != null) {
            // Each split drops the first half.
        }
        return () -> {
            if (!deque.isEmpty()) {
                last.forEachRemaining(element -> {});
            }
        };
    }
}
