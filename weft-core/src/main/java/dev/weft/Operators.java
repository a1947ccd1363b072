package dev.weft;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The operators of {@link Source} that need more than a line. Time comes from {@link Weft#timeout} alone. */
final class Operators {
    private Operators() {}

    /** Stops by cancelling a scope: a private exception could be caught, retried, or taken for a task's failure. */
    static <T extends @Nullable Object> Producer<T> take(Producer<T> upstream, long count) {
        return sink -> Weft.scope(scope -> {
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

    static <T extends @Nullable Object> Producer<T> concat(Producer<Producer<T>> producers) {
        return sink -> producers.run(producer -> producer.run(sink));
    }

    static <T extends @Nullable Object> Producer<T> buffer(Producer<T> upstream, int capacity) {
        return sink -> {
            Feed<T> feed = new Feed<>(capacity);
            feed.run(() -> feed.fill(upstream), () -> feed.drainTo(sink));
        };
    }

    static <T extends @Nullable Object> Producer<T> merge(Producer<Producer<T>> producers, int parallelism) {
        return sink -> {
            Feed<T> feed = new Feed<>(0);
            Credits slots = new Credits(parallelism - 1);
            SuspendingConsumer<Scope, Throwable> launchAll = scope -> slots.pace(
                    producers,
                    producer -> scope.launch(() -> {
                        feed.fill(producer);
                        slots.give();
                    }));
            feed.run(() -> Weft.scope(launchAll), () -> feed.drainTo(sink));
        };
    }

    static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapParallel(
            Producer<T> upstream, int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> Weft.scope(scope -> {
            Feed<Task<R>> feed = new Feed<>(parallelism - 1);
            feed.run(
                    () -> feed.fill(upstream, element -> scope.<R>async(() -> function.apply(element))),
                    () -> feed.drainTo(task -> sink.accept(task.await())));
        });
    }

    static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapLatest(
            Producer<T> upstream, SuspendingFunction<? super T, ? extends R, ?> function) {
        return sink -> {
            Feed<R> feed = new Feed<>(1);
            AtomicReference<@Nullable Task<?>> latest = new AtomicReference<>();
            SuspendingConsumer<Scope, Throwable> follow = scope -> upstream.run(element -> {
                Task<?> stale = latest.get();
                if (stale != null) {
                    stale.cancel();
                    stale.join();
                }
                latest.set(scope.launch(() -> feed.putWhenWanted(function.apply(element))));
            });
            feed.run(() -> Weft.scope(follow), () -> feed.drainTo(sink));
        };
    }

    static <T extends @Nullable Object> Producer<T> debounce(Producer<T> upstream, Duration quiet) {
        return sink -> {
            Feed<T> feed = new Feed<>(0);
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

    static <T extends @Nullable Object> Producer<List<T>> batch(Producer<T> upstream, int size, Duration maxWait) {
        return sink -> {
            Feed<T> feed = new Feed<>(0);
            feed.run(() -> feed.fill(upstream), () -> {
                while (feed.advance()) {
                    List<T> batch = new ArrayList<>();
                    batch.add(feed.current());
                    Weft.timeoutOrNull(maxWait, () -> {
                        while (batch.size() < size && feed.advance()) {
                            batch.add(feed.current());
                        }
                    });
                    sink.accept(batch);
                }
            });
        };
    }
}
