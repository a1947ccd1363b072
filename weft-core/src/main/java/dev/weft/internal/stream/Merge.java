package dev.weft.internal.stream;

import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Elements;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Feed;
import dev.weft.internal.stream.queue.InlineFeed;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.PacedSink;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.ScopeState;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One run of several producers at once. Each has a task and a lane of its own, so they share no lock. A lane that has
 * something for the consumer joins a queue, and the consumer takes all that it holds before going to the next.
 *
 * <p>A producer keeps its place until the consumer has finished with its last element, which bounds the memory.
 */
@Direct
public final class Merge<T extends @Nullable Object> {
    private final Queue<Input> ready = new ConcurrentLinkedQueue<>();
    private final Signal filled = Lane.newSignal();
    private final int parallelism;
    private final int ahead;
    private final Starter starter;

    /** Whether every producer has ended, or been cancelled by the failure of one. */
    private volatile boolean ended;

    private Merge(int parallelism, int ahead) {
        this.parallelism = parallelism;
        this.ahead = ahead;
        this.starter = new Starter(parallelism);
    }

    /** Runs quick producers in turns, on the consumer's thread. */
    public static <T extends @Nullable Object> Producer<T> inTurns(List<Producer<T>> producers) {
        return Producer.<T>suspending(sink -> {
            InlineFeed feed = new InlineFeed(Job.of(Strand.current()), sink);
            Queue<Iterator<? extends T>> turns = new ArrayDeque<>(producers.size());
            for (Producer<T> producer : producers) {
                Collection<? extends T> collection = Elements.collectionOf(producer);
                turns.add(collection != null ? collection.iterator() : feed.open(producer));
            }
            return feed.drainInTurns(turns, sink);
        });
    }

    /** Runs all the producers at once. */
    public static <T extends @Nullable Object> Producer<T> all(List<Producer<T>> producers) {
        return Merge.<T>of(new Elements<>(producers), Integer.MAX_VALUE, Lane.READ_AHEAD);
    }

    /** Runs up to {@code parallelism} of the producers at once, each up to {@code ahead} elements ahead. */
    public static <T extends @Nullable Object> Producer<T> of(
            Producer<Producer<T>> producers, int parallelism, int ahead) {
        return Producer.<T>suspending(sink -> Feed.run(feed -> {
            Merge<T> merge = new Merge<>(parallelism, ahead);
            feed.launch(null, () -> merge.produce(producers), merge::end);
            return merge.consume(new Driver<>(sink, Job.of(Strand.current())));
        }));
    }

    /** The producers have a scope of their own, so that the failure of one cancels the others but not the consumer. */
    @Suspends
    private void produce(Producer<Producer<T>> producers) {
        Regions.scope(scope -> {
            starter.scope = scope;
            Producer.run(producers, starter);
        });
    }

    private void end() {
        ended = true;
        filled.raise();
    }

    @Suspends
    private @Nullable Stop consume(Driver<T> driver) throws Throwable {
        long finished = 0;
        while (true) {
            boolean wasEnded = ended;
            Job.checkpoint(Strand.current());
            Input input = ready.poll();
            if (input == null) {
                if (wasEnded) {
                    return null;
                }
                filled.await();
                continue;
            }
            // Cleared before looking, so that an element which this misses puts the lane in the queue again.
            input.queued = false;
            boolean wasClosed = input.isClosed();
            Stop stop = input.look() ? driver.drain(input) : null;
            if (stop != null) {
                return stop;
            }
            if (!wasClosed) {
                input.release();
            } else if (!input.retired) {
                input.retired = true;
                starter.allow(++finished + parallelism);
            }
        }
    }

    /** Starts a task for each producer for which there is a place. */
    private final class Starter extends PacedSink<Producer<T>> {
        @SuppressWarnings("NullAway.Init")
        ScopeState scope;

        Starter(int places) {
            super(places);
        }

        @Override
        protected void accept(Producer<T> producer) {
            Input input = new Input();
            scope.launch(() -> {
                Feed.runToEnd(scope, () -> Producer.run(producer, input));
                input.close();
            });
        }
    }

    /**
     * One producer's lane. As an iterator it gives only what the last look found, so that the others get their turns.
     */
    private final class Input extends Lane<T> {
        volatile boolean queued;

        /** Whether the consumer has given this lane's place to the next producer. */
        boolean retired;

        Input() {
            super(ahead, filled);
        }

        @Override
        protected void announce() {
            if (!queued) {
                queued = true;
                ready.add(this);
                super.announce();
            }
        }

        @Override
        public boolean hasNext() {
            return hasSeenMore();
        }
    }
}
