package dev.weft.internal.stream;

import dev.weft.SuspendingBiFunction;
import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Accumulator;
import dev.weft.internal.stream.chain.Batcher;
import dev.weft.internal.stream.chain.Elements;
import dev.weft.internal.stream.chain.Guard;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Relay;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The operators that run in the consumer's task, and that need more than one of the {@link Sinks}. */
public final class Sequential {
    private Sequential() {}

    /** The numbers from {@code from} up to, but not including, {@code to}. */
    public static Producer<Integer> range(int from, int to) {
        return new Elements<>(new AbstractCollection<Integer>() {
            @Override
            public Iterator<Integer> iterator() {
                return new Iterator<>() {
                    private int next = from;

                    @Override
                    public boolean hasNext() {
                        return next < to;
                    }

                    @Override
                    public Integer next() {
                        return next++;
                    }
                };
            }

            @Override
            public int size() {
                return (int) Math.min(Integer.MAX_VALUE, Math.max(0, (long) to - from));
            }
        });
    }

    public static <T extends @Nullable Object> Producer<T> takeWhile(
            Producer<T> upstream, SuspendingFunction<? super T, Boolean, ?> test) {
        return (sink, strand) -> {
            Stop stop = new Stop();
            return stop.absorb(upstream.start(Sinks.<T>filter(test, stop, sink), strand));
        };
    }

    public static <T extends @Nullable Object> Producer<T> drop(Producer<T> upstream, long count) {
        return (sink, strand) -> {
            long[] seen = {0};
            return upstream.start(Sinks.<T>select(element -> seen[0]++ >= count, sink), strand);
        };
    }

    public static <T extends @Nullable Object> Producer<T> dropWhile(
            Producer<T> upstream, SuspendingFunction<? super T, Boolean, ?> test) {
        return (sink, strand) -> upstream.start(new Dropping<T>(test, sink), strand);
    }

    /** Tests elements until one fails, and from then on passes each straight on. */
    private static final class Dropping<T extends @Nullable Object> extends Relay<T> {
        private final SuspendingFunction<? super T, Boolean, ?> test;
        private boolean dropping = true;

        Dropping(SuspendingFunction<? super T, Boolean, ?> test, Sink<T> next) {
            super(next);
            this.test = test;
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            if (!dropping) {
                return next.push(element, strand);
            }
            return () -> {
                dropping = test.apply(element);
                return dropping ? null : Sinks.deliver(next, element);
            };
        }
    }

    public static <T extends @Nullable Object> Producer<T> distinctUntilChanged(Producer<T> upstream) {
        return (sink, strand) -> {
            @Nullable Object[] previous = {new Object()};
            Predicate<T> differs = element -> {
                boolean changed = !Objects.equals(previous[0], element);
                previous[0] = element;
                return changed;
            };
            return upstream.start(Sinks.<T>select(differs, sink), strand);
        };
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> scan(
            Producer<T> upstream, R seed, SuspendingBiFunction<? super R, ? super T, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> {
            Stop stop = Sinks.deliver(sink, seed);
            return stop != null
                    ? stop
                    : Producer.run(upstream, Sinks.fold(new Accumulator<T, R>(seed, function), sink));
        });
    }

    /** As with a timed batch, the elements that came before a failure are given before it. */
    public static <T extends @Nullable Object> Producer<List<T>> batch(Producer<T> upstream, int size) {
        return Producer.suspending(sink -> {
            Batcher<T> batcher = new Batcher<>(size);
            Guard guard = new Guard();
            try {
                Stop stop = Producer.run(upstream, Sinks.batch(batcher, guard.watch(sink)));
                if (stop != null) {
                    return stop;
                }
            } catch (Throwable thrown) {
                if (Recovery.isUpstreams(thrown, guard, Job.of(Strand.current()))) {
                    Recovery.runBeforeThrowing(thrown, () -> flush(batcher, sink));
                }
                throw thrown;
            }
            return flush(batcher, sink);
        });
    }

    @Suspends
    @Frameless
    private static <T extends @Nullable Object> @Nullable Stop flush(Batcher<T> batcher, Sink<List<T>> sink)
            throws Throwable {
        List<T> last = batcher.take();
        if (last == null) {
            return null;
        }
        return Sinks.deliver(sink, last);
    }
}
