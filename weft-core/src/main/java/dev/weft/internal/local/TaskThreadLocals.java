package dev.weft.internal.local;

import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The thread-locals that one task's suspending code has set or removed. While the task runs, their values are in its
 * thread, and this holds the thread's own; between turns it is the other way round. Like a thread, it keeps no
 * thread-local from being collected.
 */
public final class TaskThreadLocals {
    private static final Object ABSENT = new Object();

    private static final class Slot {
        @Nullable
        Object value = ABSENT;

        /** Reading a thread-local gives it its initial value, so only this remembers that children inherit none. */
        boolean removed;
    }

    private final Map<ThreadLocal<?>, Slot> slots = new WeakHashMap<>(4);

    /** Notes that the task is about to set or remove a thread-local. Returns false if that is not among these. */
    public boolean willChange(ThreadLocal<?> local, boolean removes) {
        Slot slot = slots.get(local);
        if (slot != null) {
            slot.removed = removes;
        }
        return slot != null;
    }

    /** Adds a thread-local, with no value. These must not be in a thread at the time. */
    public void add(ThreadLocal<?> local) {
        slots.put(local, new Slot());
    }

    /** Exchanges the values here with the current thread's. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public void swap() {
        for (Map.Entry<ThreadLocal<?>, Slot> entry : slots.entrySet()) {
            ThreadLocal<Object> local = (ThreadLocal<Object>) entry.getKey();
            Slot slot = entry.getValue();
            Object displaced = read(local);
            if (slot.value == ABSENT || (slot.value == null && isNullOnceRemoved(local))) {
                local.remove();
            } else {
                local.set(slot.value);
            }
            slot.value = displaced;
        }
    }

    /** A null may only mean that there was no value. If it were set, the next new thread would pass it to {@code childValue}. */
    private static boolean isNullOnceRemoved(ThreadLocal<?> local) {
        if (!(local instanceof InheritableThreadLocal)) {
            return false;
        }
        local.remove();
        return read(local) == null;
    }

    private static @Nullable Object read(ThreadLocal<?> local) {
        try {
            return local.get();
        } catch (RuntimeException | AssertionError noInitialValue) {
            // Some initialValue methods throw, to say that the thread-local must be set first.
            return ABSENT;
        }
    }

    /** Whether any has a value other than null. These must be in the current thread. */
    public boolean anyIsSet() {
        return slots.entrySet().stream().anyMatch(entry -> !entry.getValue().removed && read(entry.getKey()) != null);
    }

    /** What a new task inherits, or null if nothing. These must be in the current thread. */
    public @Nullable TaskThreadLocals forChild() {
        TaskThreadLocals child = null;
        for (Map.Entry<ThreadLocal<?>, Slot> entry : slots.entrySet()) {
            if (entry.getKey() instanceof InheritableThreadLocal<?> local && !entry.getValue().removed) {
                Slot slot = new Slot();
                Object value = read(local);
                slot.value = value == ABSENT || value == null ? value : ChildValues.of(local, value);
                child = child == null ? new TaskThreadLocals() : child;
                child.slots.put(local, slot);
            }
        }
        return child;
    }
}
