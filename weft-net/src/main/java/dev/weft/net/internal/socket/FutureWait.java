package dev.weft.net.internal.socket;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.util.Failures;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GenericFutureListener;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A wait for one of Netty's futures. Cancellation ends the wait and leaves the future alone. */
public final class FutureWait<T extends @Nullable Object>
        implements Awaitable<@Nullable Throwable>, GenericFutureListener<Future<T>> {
    private final Future<T> future;
    private @Nullable Handle handle;

    private FutureWait(Future<T> future) {
        this.future = Objects.requireNonNull(future, "future");
    }

    /** Waits for a future to end, and returns its failure, or null if it succeeded. */
    @Suspends
    public static @Nullable Throwable join(Future<?> future) {
        return Weft.await(new FutureWait<>(future));
    }

    /** Waits for an operation on a socket, and throws any failure of it as an {@link IOException}. */
    @Suspends
    public static void awaitIo(Future<?> future) throws IOException {
        Throwable failure = join(future);
        if (failure != null) {
            throw Failures.ofSocket(failure);
        }
    }

    @Override
    public boolean isReady() {
        return future.isDone();
    }

    @Override
    public void onSuspend(Handle waiter) {
        handle = waiter;
        future.addListener(this);
    }

    @Override
    public void operationComplete(Future<T> done) {
        Objects.requireNonNull(handle).resume();
    }

    @Override
    public @Nullable Throwable onResume() {
        return future.cause();
    }

    @Override
    public boolean onCancel() {
        future.removeListener(this);
        return true;
    }

    @Override
    public String toString() {
        return future.toString();
    }
}
