package dev.weft.net;

import dev.weft.Suspends;
import dev.weft.net.internal.socket.FutureWait;
import io.netty.util.concurrent.Future;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the futures of Netty, and of the clients and drivers that are built on it.
 *
 * <pre>{@code
 * io.netty.util.concurrent.Future<String> answer =
 *         io.netty.util.concurrent.GlobalEventExecutor.INSTANCE.submit(() -> "done");
 * Weft.run(scope -> System.out.println(NettyFutures.await(answer)));
 * }</pre>
 */
public final class NettyFutures {
    private NettyFutures() {}

    /**
     * Waits for a future's result. A failure is thrown as it is if unchecked, and in a {@link CompletionException} if
     * checked. Cancellation ends the wait and leaves the future alone.
     */
    @Suspends
    public static <T extends @Nullable Object> T await(Future<T> future) {
        return await(future, RuntimeException.class);
    }

    /**
     * Waits for a future's result. A failure is thrown as it is if it is unchecked or of the given type, and otherwise
     * in a {@link CompletionException}. Cancellation ends the wait and leaves the future alone.
     */
    @Suspends
    public static <T extends @Nullable Object, X extends Exception> T await(Future<T> future, Class<X> checked)
            throws X {
        Objects.requireNonNull(checked, "checked");
        Throwable failure = FutureWait.join(future);
        if (failure == null) {
            return future.getNow();
        }
        if (checked.isInstance(failure)) {
            throw checked.cast(failure);
        }
        if (failure instanceof Error error) {
            throw error;
        }
        throw failure instanceof RuntimeException unchecked ? unchecked : new CompletionException(failure);
    }
}
