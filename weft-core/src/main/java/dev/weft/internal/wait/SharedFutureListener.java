package dev.weft.internal.wait;

import dev.weft.internal.env.Uncaught;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One listener on a future, shared by all who wait for it. A listener cannot be removed from a future, so a loop that
 * awaits one under a timeout would leak a listener on each pass. The first wait that is given up therefore adds a
 * shared listener, which later waits join and leave. The future keeps that listener alive; the table of listeners
 * refers to both weakly.
 */
final class SharedFutureListener {
    private static final Map<Key, WeakReference<SharedFutureListener>> OPEN = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Object> COLLECTED = new ReferenceQueue<>();

    /** Null once the future has completed. */
    private @Nullable Set<FutureWait<?>> waits = new LinkedHashSet<>();

    private SharedFutureListener() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    static void open(CompletionStage<?> stage) {
        for (Reference<?> dead = COLLECTED.poll(); dead != null; dead = COLLECTED.poll()) {
            OPEN.remove(dead);
        }
        Key key = new Key(stage, COLLECTED);
        SharedFutureListener listener = new SharedFutureListener();
        if (OPEN.putIfAbsent(key, new WeakReference<>(listener)) != null) {
            return;
        }
        try {
            stage.handle((result, failure) -> listener.end(key, result, failure));
        } catch (Throwable notListening) {
            listener.end(key, null, notListening);
            if (!(notListening instanceof VirtualMachineError)) {
                Uncaught.report(notListening);
            }
        }
    }

    private SharedFutureListener end(Key key, @Nullable Object result, @Nullable Throwable failure) {
        OPEN.remove(key);
        for (FutureWait<?> wait : close()) {
            wait.complete(result, failure);
        }
        return this;
    }

    /** Returns the listener that will complete the wait, or null if the future has none. */
    static @Nullable SharedFutureListener join(CompletionStage<?> stage, FutureWait<?> wait) {
        WeakReference<SharedFutureListener> found = OPEN.isEmpty() ? null : OPEN.get(new Key(stage, null));
        SharedFutureListener listener = found == null ? null : found.get();
        return listener != null && listener.add(wait) ? listener : null;
    }

    private synchronized boolean add(FutureWait<?> wait) {
        return waits != null && waits.add(wait);
    }

    synchronized void leave(FutureWait<?> wait) {
        if (waits != null) {
            waits.remove(wait);
        }
    }

    private synchronized List<FutureWait<?>> close() {
        List<FutureWait<?>> left = waits == null ? List.of() : List.copyOf(waits);
        waits = null;
        return left;
    }

    /** A future, by identity. */
    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object stage, @Nullable ReferenceQueue<Object> queue) {
            super(stage, queue);
            hash = System.identityHashCode(stage);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object stage = get();
            return other == this || (stage != null && other instanceof Key key && key.refersTo(stage));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
