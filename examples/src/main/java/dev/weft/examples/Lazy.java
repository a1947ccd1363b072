package dev.weft.examples;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Promise;
import dev.weft.SuspendingSupplier;
import dev.weft.Weft;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A coroutine type made with {@link Promise}: a task that starts when it is awaited, as in C++. Control passes to it and
 * back by symmetric transfer, so a chain of a million uses no stack.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Lazy.java</pre>
 *
 * @param <T> its result
 */
@SuppressWarnings("NullAway") // The weft command runs this file without JSpecify, so it cannot mark what may be null.
public final class Lazy<T> extends Promise<T> implements Awaitable<T> {
    private final CompletableFuture<T> outcome = new CompletableFuture<>();
    private final AtomicBoolean started = new AtomicBoolean();
    private Handle awaiter;

    Lazy(SuspendingSupplier<T, ?> body) {
        super(body);
    }

    /** Starts it from plain code. */
    CompletableFuture<T> start() {
        claim();
        handle().resume();
        return outcome.copy();
    }

    private void claim() {
        if (started.getAndSet(true)) {
            throw new IllegalStateException("A Lazy runs for one awaiter, and this one has started already");
        }
    }

    // What it does as a coroutine.

    @Override
    protected void onResult(T result) {
        outcome.complete(result);
    }

    @Override
    protected void onFailure(Throwable failure) {
        outcome.completeExceptionally(failure);
    }

    @Override
    protected Handle onEnd() {
        return awaiter;
    }

    // What it does when it is awaited.

    @Override
    public boolean isReady() {
        return hasEnded();
    }

    @Override
    public void onSuspend(Handle suspended) {
        claim();
        awaiter = suspended;
        suspended.transferTo(handle());
    }

    @Override
    public T onResume() {
        return outcome.join();
    }

    static Lazy<Long> sumTo(int n) {
        return new Lazy<>(() -> n == 0 ? 0 : n + Weft.await(sumTo(n - 1)));
    }

    public static void main(String[] args) {
        System.out.println(sumTo(1_000_000).start().join());
    }
}
