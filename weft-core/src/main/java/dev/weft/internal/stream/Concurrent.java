package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Overflow;
import dev.weft.SuspendingBiFunction;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Feed;
import dev.weft.internal.stream.queue.Inbox;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.stream.queue.PacedSink;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.runtime.Strand;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The operators that run their source, or their function, in other tasks. {@link Merge} and {@link Timed} have more.
 */
public final class Concurrent {
    /** How far a source runs ahead where the user names no bound. A switch of tasks is shared by this many elements. */
    public static final int READ_AHEAD = 64;

    private Concurrent() {}

    /** With a null executor, the source runs on the consumer's dispatcher. */
    public static <T extends @Nullable Object> Producer<T> buffer(
            Producer<T> upstream, int capacity, @Nullable Executor executor) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Lane<T> lane = new Lane<>(capacity);
            feed.launch(executor, () -> Producer.run(upstream, lane), lane::close);
            return Inbox.drain(lane, sink);
        }));
    }

    public static <T extends @Nullable Object> Producer<T> conflate(Producer<T> upstream) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Mailbox<T> newest = newestOnly();
            keepFilled(feed, newest, upstream);
            return Inbox.drain(newest, sink);
        }));
    }

    static <T extends @Nullable Object> Mailbox<T> newestOnly() {
        return new Mailbox<>(1, Overflow.DROP_OLDEST, Lane.newSignal(), null);
    }

    /** Starts a task that runs a producer into a mailbox, at the producer's own pace. */
    static <T extends @Nullable Object> TaskJob<?> keepFilled(Feed feed, Mailbox<T> mailbox, Producer<T> producer) {
        Sink<T> sink = Sinks.<T>into(element -> {
            // This never waits, so nothing else would stop a body that yields under a shield.
            if (feed.scope().isCancelled()) {
                throw new Cancelled();
            }
            mailbox.add(element);
            mailbox.wake();
        });
        return feed.launch(null, () -> Producer.run(producer, sink), () -> {
            mailbox.close(null);
            mailbox.wake();
        });
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> mapParallel(
            Producer<T> upstream, int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> Feed.run(feed -> {
            // The lane only carries the tasks. The limit is on starting them, and moves as each result is consumed.
            Lane<TaskJob<R>> tasks = new Lane<>(0);
            PacedSink<T> starter = new PacedSink<>(parallelism) {
                @Override
                protected void accept(T element) {
                    tasks.put(feed.scope().<R>async(() -> function.apply(element)));
                }
            };
            feed.launch(null, () -> Producer.run(upstream, starter), tasks::close);
            Driver<R> driver = new Driver<>(sink, Job.of(Strand.current()));
            while (Inbox.await(tasks)) {
                Stop stop = driver.deliver(TaskWait.await(tasks.next()));
                if (stop != null) {
                    return stop;
                }
                starter.allow(tasks.taken() + parallelism);
            }
            return null;
        }));
    }

    /**
     * Runs only the newest of the producers. An element stays with its producer until it is wanted, and goes with it.
     */
    public static <T extends @Nullable Object> Producer<T> latest(Producer<Producer<T>> producers) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Lane<T> lane = new Lane<>(0);
            SuspendingConsumer<T, RuntimeException> putWhenWanted = element -> {
                Job.checkpoint(Strand.current());
                lane.run();
                lane.put(element);
            };
            AtomicReference<@Nullable TaskJob<?>> running = new AtomicReference<>();
            SuspendingConsumer<ScopeState, Throwable> follow = scope -> Producer.run(producers, Sinks.into(producer -> {
                TaskJob<?> stale = running.get();
                if (stale != null) {
                    stale.cancel();
                    TaskWait.join(stale);
                }
                running.set(scope.launch(() -> Producer.run(producer, Sinks.<T>into(putWhenWanted))));
            }));
            feed.launch(null, () -> Regions.scope(follow), lane::close);
            return Inbox.drain(lane, sink);
        }));
    }

    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Producer<R> zip(
            Producer<A> first,
            Producer<B> second,
            SuspendingBiFunction<? super A, ? super B, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> Feed.run(feed -> {
            Signal filled = Lane.newSignal();
            Lane<A> left = new Lane<>(READ_AHEAD, filled);
            Lane<B> right = new Lane<>(READ_AHEAD, filled);
            feed.fill(left, first);
            feed.fill(right, second);
            Driver<R> driver = new Driver<>(sink, Job.of(Strand.current()));
            while (true) {
                while (!left.isEmpty() && !right.isEmpty()) {
                    Stop stop = driver.deliver(function.apply(left.next(), right.next()));
                    if (stop != null) {
                        return stop;
                    }
                }
                if (isOver(left) || isOver(right)) {
                    Job.checkpoint(Strand.current());
                    feed.scope().cancel();
                    return null;
                }
                left.release();
                right.release();
                filled.await();
            }
        }));
    }

    private static boolean isOver(Lane<?> lane) {
        return lane.isClosed() && lane.isEmpty();
    }

    /** An element of one of two sources. */
    private record Update(int side, @Nullable Object element) {}

    /** Says that one of them has ended without an element, so that nothing can ever be combined. */
    private static final Update EMPTY = new Update(-1, null);

    @SuppressWarnings({"unchecked", "NullAway"})
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
            Producer<R> combine(
                    Producer<A> first,
                    Producer<B> second,
                    SuspendingBiFunction<? super A, ? super B, ? extends R, ?> function) {
        // With no read-ahead, a source that conflates gives its newest value and not a backlog.
        Producer<Update> both = Merge.of(Driver.producerOf(List.of(updates(0, first), updates(1, second))), 2, 0);
        Producer<Update> updates = Sequential.takeWhile(both, update -> update.side >= 0);
        return (sink, job) -> {
            Update[] newest = new Update[2];
            SuspendingFunction<Update, Boolean, RuntimeException> haveBoth = update -> {
                newest[update.side] = update;
                return newest[1 - update.side] != null;
            };
            Sink<Update> combining =
                    Sinks.<Update, R>map(update -> function.apply((A) newest[0].element, (B) newest[1].element), sink);
            return updates.start(Sinks.filter(haveBoth, null, combining), job);
        };
    }

    private static <T extends @Nullable Object> Producer<Update> updates(int side, Producer<T> producer) {
        return Producer.suspending(sink -> {
            boolean[] any = {false};
            SuspendingFunction<T, Update, RuntimeException> label = element -> {
                any[0] = true;
                return new Update(side, element);
            };
            Stop stop = Producer.run(producer, Sinks.<T, Update>map(label, sink));
            return any[0] ? stop : sink.push(EMPTY);
        });
    }
}
