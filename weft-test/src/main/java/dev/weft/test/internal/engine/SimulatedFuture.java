package dev.weft.test.internal.engine;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.EnvironmentFuture;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The future of a simulated task. Waiting for it is not waiting for the outside; nor is waiting for a stage that depends
 * on it alone and runs in place.
 */
final class SimulatedFuture<T extends @Nullable Object> extends CompletableFuture<T> implements EnvironmentFuture {
    private @Nullable Environment home;

    SimulatedFuture(@Nullable Environment home) {
        this.home = home;
    }

    @Override
    public boolean belongsTo(Environment environment) {
        return environment == home;
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        return new SimulatedFuture<>(null);
    }

    private <U extends @Nullable Object> CompletableFuture<U> adopt(CompletableFuture<U> stage) {
        ((SimulatedFuture<U>) stage).home = home;
        return stage;
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> thenApply(Function<? super T, ? extends U> function) {
        return adopt(super.thenApply(function));
    }

    @Override
    public CompletableFuture<Void> thenAccept(Consumer<? super T> action) {
        return adopt(super.thenAccept(action));
    }

    @Override
    public CompletableFuture<Void> thenRun(Runnable action) {
        return adopt(super.thenRun(action));
    }

    @Override
    public <U extends @Nullable Object> CompletableFuture<U> handle(
            BiFunction<? super T, @Nullable Throwable, ? extends U> function) {
        return adopt(super.handle(function));
    }

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super @Nullable Throwable> action) {
        return adopt(super.whenComplete(action));
    }

    @Override
    public CompletableFuture<T> exceptionally(Function<Throwable, ? extends T> function) {
        return adopt(super.exceptionally(function));
    }

    @Override
    public CompletableFuture<T> copy() {
        return adopt(super.copy());
    }
}
