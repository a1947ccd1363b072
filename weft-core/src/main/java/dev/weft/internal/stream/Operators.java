package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.SuspendingRunnable;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.internal.util.Bodies;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The operators of {@code Source} that need more than a line. Time comes from {@code Weft.timeout} alone. */
public final class Operators {
    private Operators() {}

    /**
     * Passes on the first {@code count} elements. It stops upstream by cancelling a scope, and not with an exception of
     * its own, which upstream could catch, retry, or report as a task's failure.
     */
    public static <T extends @Nullable Object> Producer<T> take(Producer<T> upstream, long count) {
        return sink -> Regions.scope(scope -> {
            AtomicLong left = new AtomicLong(count);
            upstream.run(element -> {
                if (left.decrementAndGet() > 0) {
                    sink.accept(element);
                    return;
                }
                try {
                    sink.accept(element);
                } finally {
                    scope.cancel();
                }
                throw new Cancelled();
            });
        });
    }

    public static <T extends @Nullable Object> Producer<T> concat(Producer<Producer<T>> producers) {
        return sink -> producers.run(producer -> producer.run(sink));
    }

    public static <T extends @Nullable Object> Producer<T> buffer(Producer<T> upstream, int capacity) {
        return sink -> {
            PacedQueue<T> queue = new PacedQueue<>(capacity);
            queue.run(() -> queue.fill(upstream), () -> queue.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object> Producer<T> merge(Producer<Producer<T>> producers, int parallelism) {
        return sink -> {
            PacedQueue<T> queue = new PacedQueue<>(0);
            Demand slots = new Demand(parallelism - 1);
            SuspendingConsumer<ScopeState, Throwable> launchAll = scope -> slots.pace(
                    producers,
                    producer -> scope.launch(() -> {
                        queue.fill(producer);
                        slots.give();
                    }));
            queue.run(() -> Regions.scope(launchAll), () -> queue.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapParallel(
            Producer<T> upstream, int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> Regions.scope(scope -> {
            PacedQueue<TaskJob<R>> queue = new PacedQueue<>(parallelism - 1);
            queue.run(
                    () -> queue.fill(upstream, element -> scope.<R>async(() -> function.apply(element))),
                    () -> queue.drainTo(task -> sink.accept(TaskWait.await(task))));
        });
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapLatest(
            Producer<T> upstream, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> {
            PacedQueue<R> queue = new PacedQueue<>(1);
            AtomicReference<@Nullable TaskJob<?>> latest = new AtomicReference<>();
            SuspendingConsumer<ScopeState, Throwable> follow = scope -> upstream.run(element -> {
                TaskJob<?> stale = latest.get();
                if (stale != null) {
                    stale.cancel();
                    TaskWait.join(stale);
                }
                latest.set(scope.launch(() -> queue.putWhenWanted(function.apply(element))));
            });
            queue.run(() -> Regions.scope(follow), () -> queue.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object> Producer<T> debounce(Producer<T> upstream, Duration quiet) {
        return sink -> {
            PacedQueue<T> queue = new PacedQueue<>(0);
            queue.run(() -> queue.fill(upstream), () -> {
                while (queue.advance()) {
                    T latest = queue.current();
                    while (queue.advanceWithin(quiet)) {
                        latest = queue.current();
                    }
                    sink.accept(latest);
                }
            });
        };
    }

    public static <T extends @Nullable Object> Producer<List<T>> batch(
            Producer<T> upstream, int size, Duration maxWait) {
        return sink -> {
            PacedQueue<T> queue = new PacedQueue<>(0);
            queue.run(() -> queue.fill(upstream), () -> {
                while (queue.advance()) {
                    List<T> batch = new ArrayList<>();
                    batch.add(queue.current());
                    SuspendingRunnable<RuntimeException> fillBatch = () -> {
                        while (batch.size() < size && queue.advance()) {
                            batch.add(queue.current());
                        }
                    };
                    Regions.timeout(maxWait, Bodies.returningNull(fillBatch), true);
                    sink.accept(batch);
                }
            });
        };
    }
}
