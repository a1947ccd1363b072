package dev.weft.runtime.jdk;

import dev.weft.Blocking;
import dev.weft.internal.generator.Stepper;
import dev.weft.internal.job.ThreadState;
import dev.weft.runtime.Strand;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Calls a receiver's own method. That is a plain frame, so a wait in the function keeps the thread. */
@Blocking
final class RealCalls {
    private RealCalls() {}

    /**
     * Whether a {@code forEach} must take its elements from an iterator. A generator has no thread to keep, so it does
     * so even where the receiver's own method is unknown.
     *
     * @throws IllegalStateException if that would drop a lock which the receiver's own method holds
     */
    static boolean iterates(Route route, Object receiver, Strand strand) {
        if (!route.isReal()) {
            return true;
        }
        if (strand instanceof Stepper && route == Route.REAL_UNDER_LOCK) {
            throw new IllegalStateException("Cannot yield from under the lock that "
                    + receiver.getClass().getName()
                    + " holds while it visits its elements. Copy them to a new ArrayList or LinkedHashMap, and visit"
                    + " the copy");
        }
        return strand instanceof Stepper;
    }

    static void forEach(Route route, Iterable<?> elements, ObjectLambda action) {
        run(route, elements, () -> elements.forEach(element -> action.accept(element, null, 0)));
    }

    static void forEachRemaining(Route route, Iterator<?> elements, ObjectLambda action) {
        run(route, elements, () -> elements.forEachRemaining(element -> action.accept(element, null, 0)));
    }

    static boolean removeIf(Route route, Collection<?> elements, PrimitiveLambda filter) {
        return Boolean.TRUE.equals(call(route, elements, () -> elements.removeIf(element -> filter.test(element, 0))));
    }

    static void replaceAll(Route route, List<@Nullable Object> list, ObjectLambda operator) {
        run(route, list, () -> list.replaceAll(element -> operator.apply(element, null, 0, 0)));
    }

    static void forEach(Route route, Map<?, ?> map, ObjectLambda action) {
        run(route, map, () -> map.forEach((key, value) -> action.accept(key, value, 0)));
    }

    static void replaceAll(Route route, Map<?, @Nullable Object> map, ObjectLambda function) {
        run(route, map, () -> map.replaceAll((key, value) -> function.apply(key, value, 0, 0)));
    }

    static <K extends @Nullable Object> @Nullable Object computeIfAbsent(
            Route route, Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        return call(route, map, () -> map.computeIfAbsent(key, k -> function.apply(k, null, 0, 0)));
    }

    static <K extends @Nullable Object> @Nullable Object computeIfPresent(
            Route route, Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        return call(route, map, () -> map.computeIfPresent(key, (k, old) -> function.apply(k, old, 0, 0)));
    }

    static <K extends @Nullable Object> @Nullable Object compute(
            Route route, Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        return call(route, map, () -> map.compute(key, (k, old) -> function.apply(k, old, 0, 0)));
    }

    static <K extends @Nullable Object> @Nullable Object merge(
            Route route, Map<K, @Nullable Object> map, K key, Object value, ObjectLambda function) {
        return call(route, map, () -> map.merge(key, value, (old, given) -> function.apply(old, given, 0, 0)));
    }

    private static void run(Route route, Object receiver, Runnable method) {
        call(route, receiver, () -> {
            method.run();
            return null;
        });
    }

    private static @Nullable Object call(Route route, Object receiver, Supplier<@Nullable Object> method) {
        if (route != Route.REAL_UNDER_LOCK) {
            return method.get();
        }
        ThreadState thread = ThreadState.current();
        Class<?> outer = thread.lockedCollection;
        thread.lockedCollection = receiver.getClass();
        try {
            return method.get();
        } finally {
            thread.lockedCollection = outer;
        }
    }
}
