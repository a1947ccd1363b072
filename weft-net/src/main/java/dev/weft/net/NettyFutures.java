package dev.weft.net;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GenericFutureListener;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Waits for the futures of Netty, and of the clients and drivers that are built on it. */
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
     * Like {@link #await(Future)}, but a checked failure of the given type is thrown as it is. Cancellation leaves the
     * future alone.
     */
    @Suspends
    public static <T extends @Nullable Object, X extends Exception> T await(Future<T> future, Class<X> checked)
            throws X {
        Objects.requireNonNull(checked, "checked");
        Throwable failure = Weft.await(new Completion<>(future));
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

    /** Waits for an operation on a socket, whose every failure is a failure of I/O. */
    @Suspends
    static void awaitIo(Future<?> future) throws IOException {
        Throwable failure = Weft.await(new Completion<>(future));
        if (failure != null) {
            throw Faults.ofSocket(failure);
        }
    }

    /** Waits for a future to end, however it does. */
    @Suspends
    static void join(Future<?> future) {
        Weft.await(new Completion<>(future));
    }

    /** Its value is the future's failure, if any. */
    private static final class Completion<T extends @Nullable Object>
            implements Awaitable<@Nullable Throwable>, GenericFutureListener<Future<T>> {
        private final Future<T> future;
        private @Nullable Handle handle;

        Completion(Future<T> future) {
            this.future = Objects.requireNonNull(future, "future");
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
}
