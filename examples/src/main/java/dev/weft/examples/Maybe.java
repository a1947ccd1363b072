package dev.weft.examples;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Promise;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

/**
 * A coroutine type made with {@link Promise}: a block that unwraps {@code Optional}s, and is empty as soon as one of them
 * is. It starts eagerly, and has ended when {@link #of} returns.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Maybe.java</pre>
 *
 * @param <T> its result
 */
public final class Maybe<T> extends Promise<T> {
    private final CompletableFuture<Optional<T>> outcome = new CompletableFuture<>();
    private boolean stuck;

    /** The code of a block. */
    interface Block<T> {
        @Suspends
        T run(Maybe<T> maybe);
    }

    private Maybe(SuspendingSupplier<T, ?> body) {
        super(body);
    }

    static <T> Optional<T> of(Block<T> block) {
        CompletableFuture<Maybe<T>> self = new CompletableFuture<>();
        Maybe<T> maybe = new Maybe<>(() -> block.run(self.join()));
        self.complete(maybe);
        maybe.handle().resume();
        if (!maybe.hasEnded()) {
            maybe.cancelBody(); // Unwinds it, so that its finally blocks run.
            if (!maybe.stuck) {
                throw new IllegalStateException("A Maybe block may wait for nothing but get()");
            }
        }
        return maybe.outcome.join();
    }

    /** Returns the value, or else never. */
    @Suspends
    <V> V get(Optional<V> optional) {
        return Weft.await(new Awaitable<V>() {
            @Override
            public boolean isReady() {
                return optional.isPresent();
            }

            @Override
            public void onSuspend(Handle handle) {
                stuck = true;
            }

            @Override
            public V onResume() {
                return optional.orElseThrow();
            }

            @Override
            public boolean onCancel() {
                return true;
            }
        });
    }

    @Override
    protected void onResult(T result) {
        outcome.complete(Optional.ofNullable(result));
    }

    @Override
    protected void onFailure(Throwable failure) {
        if (stuck && failure instanceof CancellationException) {
            outcome.complete(Optional.empty());
        } else {
            outcome.completeExceptionally(failure);
        }
    }

    static Optional<String> address(Map<String, String> settings) {
        return Maybe.of(maybe -> {
            String host = maybe.get(Optional.ofNullable(settings.get("host")));
            String port = maybe.get(Optional.ofNullable(settings.get("port")));
            return host + ":" + port;
        });
    }

    public static void main(String[] args) {
        System.out.println(address(Map.of("host", "localhost", "port", "8080")));
        System.out.println(address(Map.of("host", "localhost")));
    }
}
