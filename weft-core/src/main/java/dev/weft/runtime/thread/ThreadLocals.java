package dev.weft.runtime.thread;

import dev.weft.internal.job.ThreadState;
import dev.weft.internal.local.TaskThreadLocals;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The methods that change a {@link ThreadLocal}. Each first makes it the running task's own. */
public final class ThreadLocals {
    private ThreadLocals() {}

    public static <T extends @Nullable Object> void set(ThreadLocal<T> local, T value) {
        ThreadState.current().claim(Objects.requireNonNull(local), false);
        local.set(value);
    }

    public static void remove(ThreadLocal<?> local) {
        ThreadState.current().claim(Objects.requireNonNull(local), true);
        local.remove();
    }

    /** Whether the running task has set a thread-local, and has neither removed it nor set it to null. */
    public static boolean anyIsSet() {
        TaskThreadLocals own = ThreadState.current().threadLocals();
        return own != null && own.anyIsSet();
    }

    /** Removes all of the running task's thread-locals. */
    public static void removeAll() {
        ThreadState thread = ThreadState.current();
        if (thread.running != null && thread.threadLocals() != null) {
            thread.running.setThreadLocals(null);
            thread.switchTo(thread.bindings(), null);
        }
    }
}
