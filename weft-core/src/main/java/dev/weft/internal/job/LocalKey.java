package dev.weft.internal.job;

import dev.weft.internal.env.Uncaught;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The identity of one coroutine-local in {@link Bindings}, and the thread-local state that mirrors it, if any. */
public final class LocalKey<T> {
    private record Mirror<T>(Supplier<? extends @Nullable T> getter, Consumer<? super @Nullable T> setter) {}

    private final @Nullable Mirror<T> mirror;

    public LocalKey() {
        mirror = null;
    }

    public LocalKey(Supplier<? extends @Nullable T> getter, Consumer<? super @Nullable T> setter) {
        mirror = new Mirror<>(getter, setter);
    }

    boolean isMirrored() {
        return mirror != null;
    }

    /** This runs between coroutines, where an exception has nowhere to go and must not stop the scheduler. */
    @SuppressWarnings("unchecked")
    @Nullable
    Object swapMirror(@Nullable Object value) {
        Mirror<T> target = Objects.requireNonNull(mirror);
        try {
            Object displaced = target.getter.get();
            target.setter.accept((T) value);
            return displaced;
        } catch (Throwable failure) {
            Uncaught.report(failure);
            return null;
        }
    }
}
