package dev.weft.internal.local;

import dev.weft.ThreadContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The identity of one coroutine-local in {@link Bindings}, and the per-thread state that mirrors it, if any. */
public final class LocalKey<T> {
    private record Accessors<T>(Supplier<? extends @Nullable T> getter, Consumer<? super @Nullable T> setter)
            implements ThreadContext<T> {
        @Override
        public @Nullable T capture() {
            return getter.get();
        }

        @Override
        public Runnable install(@Nullable T state) {
            T previous = getter.get();
            setter.accept(state);
            return () -> setter.accept(previous);
        }
    }

    private static final AtomicInteger SLOTS = new AtomicInteger();

    /** Keys that are made one after another fall in different slots of an index. */
    final int slot = SLOTS.getAndIncrement();

    final @Nullable ThreadContext<T> mirrored;

    public LocalKey() {
        mirrored = null;
    }

    public LocalKey(Supplier<? extends @Nullable T> getter, Consumer<? super @Nullable T> setter) {
        this(new Accessors<>(getter, setter));
    }

    LocalKey(ThreadContext<T> mirrored) {
        this.mirrored = mirrored;
    }
}
