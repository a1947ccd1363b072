package dev.weft.internal.stream;

import dev.weft.SuspendingBiFunction;
import dev.weft.SuspendingFunction;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Accumulator;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Guard;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operators that run in the consumer's task, and that need more than one of the {@link Sinks}. */
public final class Sequential {
    /** A batch's list starts no larger than this, since its size may be a bound that is never reached. */
    private static final int MAX_PRESIZE = 256;

    private Sequential() {}

    /** The numbers from {@code from} up to, but not including, {@code to}. */
    public static Producer<Integer> range(int from, int to) {
        return Driver.producerOf(() -> new Iterator<Integer>() {
            private int next = from;

            @Override
            public boolean hasNext() {
                return next < to;
            }

            @Override
            public Integer next() {
                return next++;
            }
        });
    }

    public static <T extends @Nullable Object> Producer<T> takeWhile(
            Producer<T> upstream, SuspendingFunction<? super T, Boolean, ?> test) {
        return (sink, job) -> {
            Stop stop = new Stop();
            return stop.absorb(upstream.start(Sinks.<T>filter(test, stop, sink), job));
        };
    }

    public static <T extends @Nullable Object> Producer<T> drop(Producer<T> upstream, long count) {
        return (sink, job) -> {
            long[] seen = {0};
            return upstream.start(Sinks.<T>filter(element -> seen[0]++ >= count, null, sink), job);
        };
    }

    public static <T extends @Nullable Object> Producer<T> dropWhile(
            Producer<T> upstream, SuspendingFunction<? super T, Boolean, ?> test) {
        return (sink, job) -> upstream.start(new Dropping<T>(test, sink), job);
    }

    /** Tests elements until one fails, and from then on passes each straight on. */
    private static final class Dropping<T extends @Nullable Object> extends Sink<T> {
        private final SuspendingFunction<? super T, Boolean, ?> test;
        private Sink<T> next;
        private boolean dropping = true;

        Dropping(SuspendingFunction<? super T, Boolean, ?> test, Sink<T> next) {
            this.test = test;
            this.next = next;
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            if (!dropping) {
                return next.push(element);
            }
            return () -> {
                dropping = test.apply(element);
                return dropping ? null : next.push(element);
            };
        }

        @Override
        public boolean mayStop() {
            return next.mayStop();
        }

        @Override
        public Sink<T> specialised() {
            next = next.specialised();
            return this;
        }
    }

    public static <T extends @Nullable Object> Producer<T> distinctUntilChanged(Producer<T> upstream) {
        return (sink, job) -> {
            @Nullable Object[] previous = {new Object()};
            SuspendingFunction<T, Boolean, RuntimeException> differs = element -> {
                boolean changed = !Objects.equals(previous[0], element);
                previous[0] = element;
                return changed;
            };
            return upstream.start(Sinks.<T>filter(differs, null, sink), job);
        };
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Producer<R> scan(
            Producer<T> upstream, R seed, SuspendingBiFunction<? super R, ? super T, ? extends R, ?> function) {
        return Producer.<R>suspending(sink -> {
            Stop stop = Rest.finish(sink.push(seed));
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
            Sink<T> filling = Sinks.<T>filter(
                    batcher::add, null, Sinks.<T, List<T>>map(last -> batcher.take(), guard.watch(sink)));
            try {
                Stop stop = Producer.run(upstream, filling);
                if (stop != null) {
                    return stop;
                }
            } catch (Throwable thrown) {
                if (Recovery.isUpstreams(thrown, guard, Job.of(Strand.current()))) {
                    Recovery.runBeforeThrowing(thrown, () -> Rest.finish(batcher.flushTo(sink)));
                }
                throw thrown;
            }
            return batcher.flushTo(sink);
        });
    }

    static <T extends @Nullable Object> List<T> newBatch(int size) {
        return new ArrayList<>(Math.min(size, MAX_PRESIZE));
    }

    /** The list that is being filled. */
    private static final class Batcher<T extends @Nullable Object> {
        private final int size;
        private List<T> batch;

        Batcher(int size) {
            this.size = size;
            this.batch = Sequential.<T>newBatch(size);
        }

        /** Returns true if the list is now full. */
        boolean add(T element) {
            batch.add(element);
            return batch.size() == size;
        }

        List<T> take() {
            List<T> full = batch;
            batch = Sequential.<T>newBatch(size);
            return full;
        }

        @Nullable
        Rest flushTo(Sink<List<T>> sink) throws Throwable {
            return batch.isEmpty() ? null : sink.push(batch);
        }
    }
}
