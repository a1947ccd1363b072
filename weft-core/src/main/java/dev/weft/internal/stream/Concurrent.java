package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.Overflow;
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
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.runtime.Strand;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The operators that run their source, or their function, in other tasks. {@link Merge}, {@link Pairs} and
 * {@link Timed} have more.
 */
public final class Concurrent {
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
            mailbox.offer(element);
        });
        return feed.launch(null, () -> Producer.run(producer, sink), () -> mailbox.end(null));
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
}
