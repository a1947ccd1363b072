package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.ConcurrentModificationException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link Map}.
 *
 * <p>A listed map's {@code compute} methods do not place an entry where {@code put} would, which shows in the order of
 * iteration. So the function is called first, and the map's real method is then given its result as a constant.
 */
@Direct
public final class Maps {
    private Maps() {}

    /**
     * Begins a {@link Map#forEach}. Returns what the caller must run after it has visited the entries with an iterator;
     * or null, if the map's own method has visited them.
     */
    public static @Nullable Runnable beginForEach(Map<?, ?> map, ObjectLambda action, Strand strand) {
        Route route = Operation.MAP_FOR_EACH.routeFor(map);
        if (!RealCalls.iterates(route, map, strand)) {
            RealCalls.forEach(route, map, action);
            return null;
        }
        return checkOf(route, map);
    }

    /** Stands for {@link Map#replaceAll}. */
    @Suspends
    public static void replaceAll(Map<?, @Nullable Object> map, ObjectLambda function) {
        Route route = Operation.MAP_REPLACE_ALL.routeFor(map);
        if (route.isReal()) {
            RealCalls.replaceAll(route, map, function);
            return;
        }
        ModificationCheck check = checkOf(route, map);
        for (Map.Entry<?, @Nullable Object> entry : map.entrySet()) {
            Object replacement = function.apply(keyOf(entry), valueOf(entry), 0, 0);
            try {
                entry.setValue(replacement);
            } catch (IllegalStateException removed) {
                throw new ConcurrentModificationException(removed);
            }
        }
        check.run();
    }

    /** Stands for {@link Map#computeIfAbsent}. */
    @Suspends
    public static <K extends @Nullable Object> @Nullable Object computeIfAbsent(
            Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        Route route = Operation.COMPUTE_IF_ABSENT.routeFor(map);
        if (route.isReal()) {
            return RealCalls.computeIfAbsent(route, map, key, function);
        }
        Object old = route == Route.LISTED ? map.computeIfAbsent(key, k -> null) : map.get(key);
        if (old != null) {
            return old;
        }
        Object value = applyChecked(route, map, function, key, null);
        if (route == Route.LISTED) {
            return map.computeIfAbsent(key, k -> value);
        }
        if (value != null) {
            map.put(key, value);
        }
        return value;
    }

    /** Stands for {@link Map#computeIfPresent}. */
    @Suspends
    public static <K extends @Nullable Object> @Nullable Object computeIfPresent(
            Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        Route route = Operation.COMPUTE_IF_PRESENT.routeFor(map);
        if (route.isReal()) {
            return RealCalls.computeIfPresent(route, map, key, function);
        }
        Object old = peek(map, key);
        if (old == null) {
            return null;
        }
        Object value = applyChecked(route, map, function, key, old);
        return route == Route.LISTED ? map.computeIfPresent(key, (k, v) -> value) : putOrRemove(map, key, value);
    }

    /** Stands for {@link Map#compute}. */
    @Suspends
    public static <K extends @Nullable Object> @Nullable Object compute(
            Map<K, @Nullable Object> map, K key, ObjectLambda function) {
        Route route = Operation.COMPUTE.routeFor(map);
        if (route.isReal()) {
            return RealCalls.compute(route, map, key, function);
        }
        Object old = peek(map, key);
        Object value = applyChecked(route, map, function, key, old);
        if (route == Route.LISTED) {
            return map.compute(key, (k, v) -> value);
        }
        return value != null || old != null || map.containsKey(key) ? putOrRemove(map, key, value) : null;
    }

    /** Stands for {@link Map#merge}. */
    @Suspends
    public static <K extends @Nullable Object> @Nullable Object merge(
            Map<K, @Nullable Object> map, K key, Object given, ObjectLambda function) {
        Route route = Operation.MERGE.routeFor(map);
        if (route.isReal()) {
            return RealCalls.merge(route, map, key, given, function);
        }
        Objects.requireNonNull(given);
        Object old = peek(map, key);
        Object value = old == null ? given : applyChecked(route, map, function, old, given);
        return route == Route.LISTED ? map.merge(key, given, (v, g) -> value) : putOrRemove(map, key, value);
    }

    @Suspends
    private static @Nullable Object applyChecked(
            Route route, Map<?, ?> map, ObjectLambda function, @Nullable Object first, @Nullable Object second) {
        ModificationCheck check = checkOf(route, map);
        Object value = function.apply(first, second, 0, 0);
        check.run();
        return value;
    }

    private static ModificationCheck checkOf(Route route, Map<?, ?> map) {
        return route == Route.LISTED ? ModificationCheck.of(map.keySet()) : ModificationCheck.NONE;
    }

    private static <K extends @Nullable Object> @Nullable Object putOrRemove(
            Map<K, @Nullable Object> map, K key, @Nullable Object value) {
        if (value == null) {
            map.remove(key);
        } else {
            map.put(key, value);
        }
        return value;
    }

    /** Reads a value. A {@link LinkedHashMap} must not count that as an access, as its {@code get} would. */
    private static <K extends @Nullable Object> @Nullable Object peek(Map<K, @Nullable Object> map, K key) {
        if (map.getClass() != LinkedHashMap.class) {
            return map.get(key);
        }
        try {
            return map.computeIfPresent(key, (k, value) -> {
                throw new Found(value);
            });
        } catch (Found found) {
            return found.value;
        }
    }

    public static @Nullable Object keyOf(Map.Entry<?, ?> entry) {
        try {
            return entry.getKey();
        } catch (IllegalStateException removed) {
            throw new ConcurrentModificationException(removed);
        }
    }

    public static @Nullable Object valueOf(Map.Entry<?, ?> entry) {
        try {
            return entry.getValue();
        } catch (IllegalStateException removed) {
            throw new ConcurrentModificationException(removed);
        }
    }

    /** Carries a value out of a map's method before that has changed anything. */
    private static final class Found extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient @Nullable Object value;

        Found(@Nullable Object value) {
            super(null, null, false, false);
            this.value = value;
        }
    }
}
