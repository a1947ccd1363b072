package dev.weft.runtime.thread;

import dev.weft.internal.job.ThreadState;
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
}
