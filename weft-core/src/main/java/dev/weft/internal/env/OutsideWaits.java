package dev.weft.internal.env;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The tasks that are waiting on a channel which the outside world feeds, as a server waits for connections. However long
 * that takes, it is not reported as a hang. Each is known by what {@code Weft.self} returns.
 */
public final class OutsideWaits {
    private static final Set<Object> TASKS = ConcurrentHashMap.newKeySet();

    private OutsideWaits() {}

    public static void begin(Object task) {
        TASKS.add(task);
    }

    public static void end(Object task) {
        TASKS.remove(task);
    }

    public static boolean includes(Object task) {
        return TASKS.contains(task);
    }
}
