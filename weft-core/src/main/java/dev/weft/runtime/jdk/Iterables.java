package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Iterable}, {@link Iterator}, {@link Collection} and {@link List}. */
@Direct
public final class Iterables {
    private static final Class<?> SHORT_LIST = List.of(1).getClass();
    private static final Class<?> LONG_LIST = List.of(1, 2, 3).getClass();

    private Iterables() {}

    /**
     * Begins an {@link Iterable#forEach}. Returns what the caller must run after it has visited the elements with an
     * iterator; or null, if the receiver's own method has visited them.
     */
    public static @Nullable Runnable beginForEach(Iterable<?> elements, ObjectLambda action, Strand strand) {
        // The JIT knows the class at most call sites, and then drops these tests.
        Class<?> type = elements.getClass();
        if (type == ArrayList.class) {
            return ModificationCheck.ofArrayList((List<?>) elements);
        }
        if (isImmutableList(elements) || type == HashSet.class || type == LinkedHashSet.class) {
            return ModificationCheck.NONE;
        }
        return beginForEachOfOther(elements, action, strand);
    }

    static boolean isImmutableList(Iterable<?> elements) {
        return elements.getClass() == SHORT_LIST || elements.getClass() == LONG_LIST;
    }

    private static @Nullable Runnable beginForEachOfOther(Iterable<?> elements, ObjectLambda action, Strand strand) {
        Route route = Operation.FOR_EACH.routeFor(elements);
        if (!RealCalls.iterates(route, elements, strand)) {
            RealCalls.forEach(route, elements, action);
            return null;
        }
        return route == Route.LISTED ? ModificationCheck.of((Collection<?>) elements) : ModificationCheck.NONE;
    }

    /** Stands for {@link Iterator#forEachRemaining}. */
    @Suspends
    public static void forEachRemaining(Iterator<?> elements, ObjectLambda action) {
        Route route = Operation.FOR_EACH_REMAINING.routeFor(elements);
        if (!RealCalls.iterates(route, elements, Strand.current())) {
            RealCalls.forEachRemaining(route, elements, action);
            return;
        }
        boolean visited = false;
        for (boolean unused : Uncopyable.ONCE) {
            while (elements.hasNext()) {
                action.accept(elements.next(), null, 0);
                visited = true;
            }
        }
        if (route == Route.LISTED && visited) {
            try {
                elements.next(); // These iterators look for a modification before they look for an element.
            } catch (NoSuchElementException expected) {
                // There was none.
            }
        }
    }

    /** Stands for {@link Collection#removeIf}. */
    @Suspends
    public static boolean removeIf(Collection<?> elements, PrimitiveLambda filter) {
        Route route = Operation.REMOVE_IF.routeFor(elements);
        if (route.isReal()) {
            return RealCalls.removeIf(route, elements, filter);
        }
        boolean removed = false;
        for (boolean unused : Uncopyable.ONCE) {
            removed = route == Route.LISTED
                    ? testThenRemove((List<?>) elements, filter)
                    : removeWhileTesting(elements.iterator(), filter);
        }
        return removed;
    }

    @Suspends
    private static boolean removeWhileTesting(Iterator<?> elements, PrimitiveLambda filter) {
        boolean removed = false;
        while (elements.hasNext()) {
            if (filter.test(elements.next(), 0)) {
                elements.remove();
                removed = true;
            }
        }
        return removed;
    }

    /** An {@link ArrayList} removes nothing until every element has been tested. */
    @Suspends
    private static boolean testThenRemove(List<?> list, PrimitiveLambda filter) {
        ModificationCheck check = ModificationCheck.of(list);
        BitSet doomed = new BitSet();
        for (int i = 0; i < list.size(); i++) {
            doomed.set(i, filter.test(list.get(i), 0));
            check.run();
        }
        return list.removeIf(new Predicate<@Nullable Object>() {
            private int index;

            @Override
            public boolean test(@Nullable Object element) {
                return doomed.get(index++);
            }
        });
    }

    /** Stands for {@link List#replaceAll}. */
    @Suspends
    public static void replaceAll(List<@Nullable Object> list, ObjectLambda operator) {
        Route route = Operation.REPLACE_ALL.routeFor(list);
        if (route.isReal()) {
            RealCalls.replaceAll(route, list, operator);
        } else if (route == Route.LISTED) {
            ModificationCheck check = ModificationCheck.of(list);
            for (int i = 0; i < list.size(); i++) {
                Object replacement = operator.apply(list.get(i), null, 0, 0);
                check.run();
                list.set(i, replacement);
            }
            list.replaceAll(UnaryOperator.identity()); // An ArrayList counts this call as a modification.
        } else {
            for (boolean unused : Uncopyable.ONCE) {
                ListIterator<@Nullable Object> elements = list.listIterator();
                while (elements.hasNext()) {
                    elements.set(operator.apply(elements.next(), null, 0, 0));
                }
            }
        }
    }
}
