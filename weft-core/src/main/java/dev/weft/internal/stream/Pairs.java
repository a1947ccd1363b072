package dev.weft.internal.stream;

import dev.weft.SuspendingBiFunction;
import dev.weft.SuspendingFunction;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Elements;
import dev.weft.internal.stream.chain.Intermittent;
import dev.weft.internal.stream.chain.Partners;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Feed;
import dev.weft.internal.stream.queue.InlineFeed;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.runtime.Strand;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The operators that apply a function to an element of each of two sources. */
public final class Pairs {
    private Pairs() {}

    /**
     * If one source is a collection, the other runs in the consumer's task, as it would under {@code map}.
     *
     * @param quick whether both are, and so need no tasks
     */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Producer<R> zip(
            Producer<A> first,
            Producer<B> second,
            boolean quick,
            SuspendingBiFunction<? super A, ? super B, ? extends R, ?> function) {
        Collection<? extends B> seconds = Elements.collectionOf(second);
        if (seconds != null) {
            return Pairs.<A, R>zipWith(first, seconds, false, function);
        }
        Collection<? extends A> firsts = Elements.collectionOf(first);
        if (firsts != null) {
            return Pairs.<B, R>zipWith(second, firsts, true, function);
        }
        return quick
                ? Pairs.<A, B, R>zipInline(first, second, function)
                : Pairs.<A, B, R>zipTasks(first, second, function);
    }

    private static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
            Producer<R> zipInline(
                    Producer<A> first, Producer<B> second, SuspendingBiFunction<?, ?, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> {
            InlineFeed feed = new InlineFeed(Job.of(Strand.current()), sink);
            Intermittent<B> right = feed.open(second);
            Queue<Iterator<? extends A>> partnered = new ArrayDeque<>(1);
            partnered.add(new Partnered<>(feed.open(first), right));
            return feed.drainInTurns(partnered, Sinks.<A, R>pair(new Partners<R>(function, right, false, false), sink));
        });
    }

    /** The elements of the left source for which the right one has a partner. */
    private record Partnered<T extends @Nullable Object>(Intermittent<T> left, Intermittent<?> right)
            implements Intermittent<T> {
        @Override
        public void pull() {
            left.pull();
            right.pull();
        }

        @Override
        public boolean hasNext() {
            return left.hasNext() && right.hasNext();
        }

        @Override
        public T next() {
            return left.next();
        }

        @Override
        public boolean isOver() {
            return left.isOver() || right.isOver();
        }
    }

    private static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
            Producer<R> zipTasks(
                    Producer<A> first, Producer<B> second, SuspendingBiFunction<?, ?, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> Feed.run(feed -> {
            Signal filled = Lane.newSignal();
            Lane<A> left = new Lane<>(Lane.READ_AHEAD, filled);
            Lane<B> right = new Lane<>(Lane.READ_AHEAD, filled);
            feed.fill(left, first);
            feed.fill(right, second);
            Sink<A> pairing = Sinks.<A, R>pair(new Partners<R>(function, right, false, false), sink);
            Driver<A> driver = new Driver<>(pairing, Job.of(Strand.current()));
            Iterator<A> partnered = left.iteratorWhile(() -> !right.isEmpty());
            while (true) {
                Stop stop = driver.drain(partnered);
                if (stop != null) {
                    return stop;
                }
                if (isOver(left) || isOver(right)) {
                    Job.checkpoint(Strand.current());
                    if (!left.isClosed() || !right.isClosed()) {
                        feed.scope().cancel();
                    }
                    return null;
                }
                left.release();
                right.release();
                filled.await();
            }
        }));
    }

    private static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> zipWith(
            Producer<T> upstream,
            Collection<?> others,
            boolean othersFirst,
            SuspendingBiFunction<?, ?, ? extends R, ?> function) {
        return (sink, strand) -> {
            Partners<R> partners = new Partners<R>(function, others.iterator(), othersFirst, true);
            return partners.isOver() ? null : partners.absorb(upstream.start(Sinks.<T, R>pair(partners, sink), strand));
        };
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
        Producer<Update> both = Merge.of(new Elements<>(List.of(updates(0, first), updates(1, second))), 2, 0);
        Producer<Update> updates = Sequential.takeWhile(both, update -> update.side >= 0);
        return (sink, strand) -> {
            Update[] newest = new Update[2];
            SuspendingFunction<Update, Boolean, RuntimeException> haveBoth = update -> {
                newest[update.side] = update;
                return newest[1 - update.side] != null;
            };
            Sink<Update> combining =
                    Sinks.<Update, R>map(update -> function.apply((A) newest[0].element, (B) newest[1].element), sink);
            return updates.start(Sinks.filter(haveBoth, null, combining), strand);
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
            return any[0] ? stop : Sinks.deliver(sink, EMPTY);
        });
    }
}
