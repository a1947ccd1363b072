package dev.weft.internal.util;

import java.lang.invoke.MethodHandles;
import java.util.concurrent.locks.LockSupport;

/**
 * Helps steps that must not fail, such as waking or cancelling a task, when the heap is full. Those steps allocate
 * nothing where they can, since the memory may belong to the very task that they are to end. They also use field
 * updaters, because each use of a {@code VarHandle} allocates the first time that it runs.
 */
public final class LowMemory {
    private static final long PAUSE_NANOS = 10_000_000;

    private LowMemory() {}

    /** Initialises classes that such a step needs, and that might otherwise first be loaded in the middle of it. */
    public static void prepare(Class<?>... classes) {
        try {
            for (Class<?> each : classes) {
                MethodHandles.lookup().ensureInitialized(each);
            }
        } catch (IllegalAccessException notPublic) {
            throw new AssertionError(notPublic);
        }
    }

    /** Waits a little, before another attempt at a step that cannot do without memory. */
    public static void pause() {
        LockSupport.parkNanos(PAUSE_NANOS);
    }
}
