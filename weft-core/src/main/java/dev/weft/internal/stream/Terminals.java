package dev.weft.internal.stream;

import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Accumulator;
import dev.weft.internal.stream.chain.Guard;
import dev.weft.internal.stream.chain.GuardedAction;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.stream.Collector;
import org.jspecify.annotations.Nullable;

/** Runs a source for its consumer. Here a source's checked failure gets its wrapper. */
@Direct
public final class Terminals {
    private Terminals() {}

    /** Runs a producer into a sink. Cancellation unwinds it. */
    @Suspends
    public static <T extends @Nullable Object> void run(Producer<T> producer, Sink<T> sink) {
        try {
            Producer.run(producer, sink);
        } catch (Throwable thrown) {
            throw Failures.propagate(thrown);
        }
        Job.of(Strand.current()).<@Nullable Void>ready(null);
    }

    /** Gives each element to an action, with the exceptions of {@link #consume}. Cancellation unwinds the producer. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, X extends Exception> void forEach(
            Producer<T> producer, SuspendingConsumer<? super T, ?> action, @Nullable Class<X> checked) throws X {
        GuardedAction<T> guard = new GuardedAction<>(action);
        consume(producer, guard.sink(), guard, checked);
    }

    /** Folds the elements into a value, with the exceptions of {@link #consume}. Cancellation unwinds the producer. */
    @Suspends
    public static <T extends @Nullable Object, R extends @Nullable Object> R reduce(
            Producer<T> producer, Accumulator<T, R> accumulator) {
        Guard guard = new Guard();
        Terminals.<T, RuntimeException>consume(
                producer, guard.watch(Sinks.fold(accumulator, Sinks.<R>discard())), guard, null);
        return accumulator.value();
    }

    /**
     * Runs a producer into a sink that calls the consumer's code under a guard. That code's exception is thrown as it is.
     * So is the producer's, if it is of the type {@code checked}.
     */
    @Suspends
    private static <T extends @Nullable Object, X extends Exception> void consume(
            Producer<T> producer, Sink<T> sink, Guard guard, @Nullable Class<X> checked) throws X {
        try {
            Producer.run(producer, sink);
        } catch (Throwable thrown) {
            if (guard.saw(thrown)) {
                throw Strand.<RuntimeException>rethrow(thrown);
            }
            if (checked != null && Failures.wrap(thrown) instanceof CompletionException wrapped) {
                throw Failures.unwrap(wrapped, checked);
            }
            throw Failures.propagate(thrown);
        }
        Job.of(Strand.current()).<@Nullable Void>ready(null);
    }

    /**
     * Returns the last element; or, if there is none, null or {@link NoSuchElementException}. Cancellation unwinds it.
     */
    @Suspends
    @SuppressWarnings({"unchecked", "NullAway"})
    public static <T extends @Nullable Object> T last(Producer<T> producer, boolean orNull) {
        Object[] last = new Object[1];
        // No element can be this array.
        last[0] = orNull ? null : last;
        run(producer, Sinks.<T>into(element -> last[0] = element));
        if (last[0] == last) {
            throw new NoSuchElementException("The source ended without an element");
        }
        return (T) last[0];
    }

    /** Returns the number of elements. Cancellation unwinds the producer. */
    @Suspends
    public static <T extends @Nullable Object> long count(Producer<T> producer) {
        long[] count = {0};
        run(producer, Sinks.<T>into(element -> count[0]++));
        return count[0];
    }

    /** Returns what a collector makes of the elements. Cancellation unwinds the producer. */
    @Suspends
    public static <T extends @Nullable Object, A extends @Nullable Object, R extends @Nullable Object> R collect(
            Producer<T> producer, Collector<? super T, A, R> collector) {
        A container = collector.supplier().get();
        BiConsumer<A, ? super T> accumulator = collector.accumulator();
        run(producer, Sinks.<T>into(element -> accumulator.accept(container, element)));
        return collector.finisher().apply(container);
    }
}
