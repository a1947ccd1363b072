package dev.weft;

import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.monitor.Monitoring;
import dev.weft.internal.stream.CheckedEmitter;
import dev.weft.internal.stream.Operators;
import dev.weft.internal.stream.Producer;
import dev.weft.internal.stream.SourceSubscriber;
import dev.weft.internal.stream.SourceSubscription;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Durations;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * A sequence whose elements may take time to come: a generator that can wait.
 *
 * <pre>{@code
 * Source<Integer> ticks = Source.of(out -> {
 *     for (int i = 0; ; i++) {
 *         Weft.sleep(Duration.ofMillis(100));
 *         out.yield(i);
 *     }
 * });
 * List<String> firstThree = ticks.map(i -> "tick " + i).take(3).toList();
 * }</pre>
 *
 * <p>A source is a recipe. Nothing runs until {@link #forEach} or the like asks, and each such call runs it afresh. The
 * body then runs in the caller's task, and each {@code yield} calls the consumer, so a slow consumer slows the body and
 * nothing is produced before it is wanted. Only {@link #buffer} and the operators that take a parallelism run ahead, by
 * the amount that they state. Any task that an operator starts has ended by the time that {@code forEach} has.
 *
 * <p>A source's failure reaches the consumer after the elements that came before it. {@code null} is an element like any
 * other.
 *
 * @param <T> the type of its elements
 */
@Direct
public final class Source<T extends @Nullable Object> {
    /** Where a source's body puts its elements. */
    @Direct
    public static final class Out<T extends @Nullable Object> {
        private final CheckedEmitter<T> emitter;

        private Out(CheckedEmitter<T> emitter) {
            this.emitter = emitter;
        }

        /**
         * Hands over an element, and returns when the next is wanted. Once no more are, or on cancellation, it throws
         * {@link Cancelled}; the element has been handed over all the same. If the consumer fails, this throws that
         * failure, and catching it does not undo it. The consumer runs inside this call, so a timeout around it covers
         * the consumer too. A {@link Weft#shield} does not, and nor does any timeout inside that shield.
         *
         * @throws IllegalStateException in any task but the body's own, or once the body has returned
         */
        @Suspends
        @Frameless
        public void yield(T element) {
            emitter.deliver(element);
        }

        /**
         * Yields each element in turn, until cancellation stops it as it does {@link #yield}. If they come from a generator,
         * it is closed afterwards.
         */
        @Suspends
        public void yieldAll(Iterable<? extends T> elements) {
            try (Generator.Owned unusedOwned = Generator.owned(elements)) {
                for (T element : elements) {
                    this.yield(element);
                }
            }
        }

        /**
         * Runs another source, and yields its elements. Cancellation unwinds that source too. In a task, these calls may
         * nest to any depth, though each element takes time to pass through every one.
         */
        @Suspends
        public void yieldAll(Source<? extends T> source) {
            Job job = Job.of(Strand.current());
            try {
                if (++job.sourceDepth % Pause.UNWIND_INTERVAL != 0) {
                    source.forEach(this::yield);
                    return;
                }
                // The stack grows on the way in, and again as each element is handed outwards.
                job.park(Pause.UNWIND);
                source.forEach(element -> {
                    job.park(Pause.UNWIND);
                    this.yield(element);
                });
            } finally {
                job.sourceDepth--;
            }
        }
    }

    static {
        Monitoring.install();
    }

    private final Producer<T> producer;

    private Source(Producer<T> producer) {
        this.producer = producer;
    }

    // Making one

    /** A source of whatever the body yields. */
    public static <T extends @Nullable Object> Source<T> of(SuspendingConsumer<Out<T>, ?> body) {
        Bodies.requireWoven(body);
        return new Source<>(sink -> {
            CheckedEmitter<T> emitter = new CheckedEmitter<>(sink, Job.checkpoint(Strand.current()));
            try {
                body.accept(new Out<>(emitter));
            } catch (Throwable thrown) {
                throw emitter.close(thrown);
            }
            emitter.close();
        });
    }

    /** A source of these elements. */
    public static <T extends @Nullable Object> Source<T> from(Iterable<? extends T> elements) {
        Objects.requireNonNull(elements, "elements");
        return of(out -> out.yieldAll(elements));
    }

    /** Subscribes each time that it runs, and requests one element at a time. Stopping early cancels the subscription. */
    public static <T> Source<T> from(Flow.Publisher<? extends T> publisher) {
        Objects.requireNonNull(publisher, "publisher");
        return of(out -> SourceSubscriber.drain(publisher, out.emitter));
    }

    /** Runs the sources at once, and gives their elements as they come. Each may be one element ahead. */
    public static <T extends @Nullable Object> Source<T> merge(Collection<? extends Source<? extends T>> sources) {
        List<Source<? extends T>> all = List.copyOf(sources);
        return Source.<Source<? extends T>>from(all).<T>flatMap(Math.max(1, all.size()), source -> source);
    }

    /** Runs the sources at once, and gives their elements as they come. Each may be one element ahead. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Source<T> merge(Source<? extends T>... sources) {
        return Source.<T>merge(List.of(sources));
    }

    // Running one

    /**
     * Runs the source, and the action for each element. The action's exception passes through as it is; the source's does
     * if unchecked, and comes in a {@link CompletionException} if checked. Cancellation unwinds the source.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void forEach(SuspendingConsumer<? super T, E> action) throws E {
        this.<E, RuntimeException>run(action, null);
    }

    /**
     * Runs the source, and the action for each element. The action's exception passes through as it is. So does the
     * source's, if it is unchecked or of the given type; any other comes in a {@link CompletionException}. Cancellation
     * unwinds the source.
     */
    @Suspends
    @Frameless
    public <E extends Throwable, X extends Exception> void forEach(
            SuspendingConsumer<? super T, E> action, Class<X> checked) throws E, X {
        run(action, Objects.requireNonNull(checked, "checked"));
    }

    @Suspends
    private <E extends Throwable, X extends Exception> void run(
            SuspendingConsumer<? super T, E> action, @Nullable Class<X> checked) throws E, X {
        Bodies.requireWoven(action);
        @Nullable Throwable[] fromAction = new Throwable[1];
        try {
            producer.run(element -> {
                try {
                    action.accept(element);
                } catch (Throwable thrown) {
                    fromAction[0] = thrown;
                    throw thrown;
                }
            });
        } catch (Throwable thrown) {
            if (thrown == fromAction[0]) {
                throw Strand.<RuntimeException>rethrow(thrown);
            }
            if (checked != null && Failures.wrap(thrown) instanceof CompletionException wrapped) {
                throw Failures.unwrap(wrapped, checked);
            }
            throw Failures.propagate(thrown);
        }
    }

    /**
     * Runs the source, and collects its elements. Its failure is thrown as it is if unchecked, and in a {@link
     * CompletionException} if checked. Cancellation unwinds the source.
     */
    @Suspends
    public List<T> toList() {
        List<T> elements = new ArrayList<>();
        forEach(elements::add);
        return elements;
    }

    /**
     * Runs the source for each subscriber, in a task on {@link Dispatchers#cpu()} outside any scope. It runs only while
     * there is demand, so its end is found by a request for one more. Cancelling the subscription cancels the task. A
     * null element is an error.
     */
    public Flow.Publisher<T> toPublisher() {
        return toPublisher(Dispatchers.cpu());
    }

    /**
     * Runs the source for each subscriber, in a task outside any scope. It runs only while there is demand, so its end is
     * found by a request for one more. Cancelling the subscription cancels the task. A null element is an error.
     */
    public Flow.Publisher<T> toPublisher(Executor executor) {
        Objects.requireNonNull(executor, "executor");
        return subscriber -> SourceSubscription.start(producer, executor, subscriber);
    }

    // Operators that run in the consumer's task

    /** Applies a function to each element. */
    public <R extends @Nullable Object> Source<R> map(SuspendingFunction<? super T, ? extends R, ?> function) {
        Bodies.requireWoven(function);
        return new Source<>(sink -> producer.run(element -> sink.accept(function.apply(element))));
    }

    /** Keeps the elements that pass a test. */
    public Source<T> filter(SuspendingFunction<? super T, Boolean, ?> test) {
        Bodies.requireWoven(test);
        return new Source<>(sink -> producer.run(element -> {
            if (test.apply(element)) {
                sink.accept(element);
            }
        }));
    }

    /**
     * The first {@code count} elements. It then cancels this source, without asking it for another; so clean-up there that
     * waits needs {@link Weft#shield}.
     */
    public Source<T> take(long count) {
        if (count < 0) {
            throw new IllegalArgumentException("count must not be negative, but is " + count);
        }
        return count == 0 ? from(List.<T>of()) : new Source<>(Operators.take(producer, count));
    }

    /** Runs the source that the function gives for each element, one after another. */
    public <R extends @Nullable Object> Source<R> flatMap(
            SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        return new Source<>(Operators.concat(this.<R>producers(function)));
    }

    // Operators that start tasks

    /** Runs this source in a task of its own, up to {@code capacity} elements ahead of the one being consumed. */
    public Source<T> buffer(int capacity) {
        return new Source<>(Operators.buffer(producer, positive(capacity, "capacity")));
    }

    /**
     * Runs up to {@code parallelism} of the function's sources at once, and gives their elements as they come. Each may be
     * one element ahead. The first failure cancels the rest.
     */
    public <R extends @Nullable Object> Source<R> flatMap(
            int parallelism, SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        return new Source<>(Operators.merge(this.<R>producers(function), positive(parallelism, "parallelism")));
    }

    /**
     * Applies a function to several elements at once, and keeps their order. At most {@code parallelism} elements have been
     * produced and not yet consumed. If the function fails, the others are cancelled at once.
     */
    public <R extends @Nullable Object> Source<R> mapParallel(
            int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        Bodies.requireWoven(function);
        return new Source<>(Operators.<T, R>mapParallel(producer, positive(parallelism, "parallelism"), function));
    }

    /**
     * Applies a function to each element, but when a newer one comes, cancels that call or drops a result that the consumer
     * has not been ready for. This source runs at its own pace, and its last element is always seen through.
     */
    public <R extends @Nullable Object> Source<R> mapLatest(SuspendingFunction<? super T, ? extends R, ?> function) {
        return new Source<>(Operators.<T, R>mapLatest(producer, Bodies.requireWoven(function)));
    }

    /** Gives an element only once {@code quiet} has passed without another. The last is given as soon as this source ends. */
    public Source<T> debounce(Duration quiet) {
        return new Source<>(Operators.debounce(producer, positive(quiet, "quiet")));
    }

    /**
     * Groups elements into lists, none empty. A list is given when it has {@code size} elements, when {@code maxWait} has
     * passed since its first, or when this source ends.
     */
    public Source<List<T>> batch(int size, Duration maxWait) {
        return new Source<>(Operators.batch(producer, positive(size, "size"), positive(maxWait, "maxWait")));
    }

    private <R extends @Nullable Object> Producer<Producer<R>> producers(
            SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        Bodies.requireWoven(function);
        return sink -> producer.run(element -> {
            Producer<R> elements = inner -> {
                Source<? extends R> source = function.apply(element);
                Objects.requireNonNull(source, "flatMap's function returned null")
                        .producer
                        .run(inner);
            };
            sink.accept(elements);
        });
    }

    private static int positive(int value, String name) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, but is " + value);
        }
        return value;
    }

    private static Duration positive(Duration value, String name) {
        if (Durations.toNanos(value, name) <= 0) {
            throw new IllegalArgumentException(name + " must be positive, but is " + value);
        }
        return value;
    }
}
