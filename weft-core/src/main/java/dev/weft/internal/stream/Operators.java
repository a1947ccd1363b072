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

    /** Stops by cancelling a scope: a private exception could be caught, retried, or taken for a task's failure. */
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
            PacedQueue<T> feed = new PacedQueue<>(capacity);
            feed.run(() -> feed.fill(upstream), () -> feed.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object> Producer<T> merge(Producer<Producer<T>> producers, int parallelism) {
        return sink -> {
            PacedQueue<T> feed = new PacedQueue<>(0);
            Demand slots = new Demand(parallelism - 1);
            SuspendingConsumer<ScopeState, Throwable> launchAll = scope -> slots.pace(
                    producers,
                    producer -> scope.launch(() -> {
                        feed.fill(producer);
                        slots.give();
                    }));
            feed.run(() -> Regions.scope(launchAll), () -> feed.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapParallel(
            Producer<T> upstream, int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> Regions.scope(scope -> {
            PacedQueue<TaskJob<R>> feed = new PacedQueue<>(parallelism - 1);
            feed.run(
                    () -> feed.fill(upstream, element -> scope.<R>async(() -> function.apply(element))),
                    () -> feed.drainTo(task -> sink.accept(TaskWait.await(task))));
        });
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapLatest(
            Producer<T> upstream, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> {
            PacedQueue<R> feed = new PacedQueue<>(1);
            AtomicReference<@Nullable TaskJob<?>> latest = new AtomicReference<>();
            SuspendingConsumer<ScopeState, Throwable> follow = scope -> upstream.run(element -> {
                TaskJob<?> stale = latest.get();
                if (stale != null) {
                    stale.cancel();
                    TaskWait.join(stale);
                }
                latest.set(scope.launch(() -> feed.putWhenWanted(function.apply(element))));
            });
            feed.run(() -> Regions.scope(follow), () -> feed.drainTo(sink));
        };
    }

    public static <T extends @Nullable Object> Producer<T> debounce(Producer<T> upstream, Duration quiet) {
        return sink -> {
            PacedQueue<T> feed = new PacedQueue<>(0);
            feed.run(() -> feed.fill(upstream), () -> {
                while (feed.advance()) {
                    T latest = feed.current();
                    while (feed.advanceWithin(quiet)) {
                        latest = feed.current();
                    }
                    sink.accept(latest);
                }
            });
        };
    }

    public static <T extends @Nullable Object> Producer<List<T>> batch(
            Producer<T> upstream, int size, Duration maxWait) {
        return sink -> {
            PacedQueue<T> feed = new PacedQueue<>(0);
            feed.run(() -> feed.fill(upstream), () -> {
                while (feed.advance()) {
                    List<T> batch = new ArrayList<>();
                    batch.add(feed.current());
                    SuspendingRunnable<RuntimeException> fillBatch = () -> {
                        while (batch.size() < size && feed.advance()) {
                            batch.add(feed.current());
                        }
                    };
                    Regions.timeout(maxWait, Bodies.returningNull(fillBatch), true);
                    sink.accept(batch);
                }
            });
        };
    }
}
