package dev.weft.internal.loader;

import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

/**
 * Makes thread-locals for Weft's own objects. An ordinary one would keep Weft's class loader reachable from each of a
 * container's threads that has ever called it.
 */
public final class ThreadSlots {
    private ThreadSlots() {}

    /** As {@link ThreadLocal#withInitial}, except that the result supports only {@code get}. */
    public static <T> ThreadLocal<T> withInitial(Supplier<T> initial) {
        return Unloading.IS_POSSIBLE ? new Weak<>(initial) : ThreadLocal.withInitial(initial);
    }

    /** A thread refers to its value weakly. This object holds it, so it lasts until the thread or Weft is gone. */
    private static final class Weak<T> extends ThreadLocal<T> {
        private final Map<Thread, T> values = Collections.synchronizedMap(new WeakHashMap<>());
        private final Supplier<T> initial;

        Weak(Supplier<T> initial) {
            this.initial = initial;
        }

        @Override
        @SuppressWarnings({"unchecked", "NullAway"})
        public T get() {
            Object held = super.get();
            if (held instanceof WeakReference<?> weak) {
                return (T) weak.get();
            }
            return held != null ? (T) held : create();
        }

        /** Virtual threads are many and are not pooled, so each simply holds its value. */
        @SuppressWarnings("unchecked")
        private T create() {
            T value = initial.get();
            Thread thread = Thread.currentThread();
            if (thread.getClass().getName().equals("java.lang.VirtualThread")) {
                set(value);
            } else {
                values.put(thread, value);
                set((T) new WeakReference<>(value));
            }
            return value;
        }
    }
}
