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
 * One listener on a future, shared by all who wait for it. A future cannot forget a listener, so a loop that awaits it
 * under a timeout would fill it with dead ones. The first wait that is given up therefore opens a relay, and later waits
 * join and leave that. The future holds its relay, and the table holds neither.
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
        SharedFutureListener relay = new SharedFutureListener();
        if (OPEN.putIfAbsent(key, new WeakReference<>(relay)) == null) {
            Uncaught.run(() -> stage.handle((result, failure) -> {
                OPEN.remove(key);
                relay.close().forEach(wait -> wait.complete(result, failure));
                return relay;
            }));
        }
    }

    /** Returns the relay that will complete the wait, or null if the future has none. */
    static @Nullable SharedFutureListener join(CompletionStage<?> stage, FutureWait<?> wait) {
        WeakReference<SharedFutureListener> found = OPEN.isEmpty() ? null : OPEN.get(new Key(stage, null));
        SharedFutureListener relay = found == null ? null : found.get();
        return relay != null && relay.add(wait) ? relay : null;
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
