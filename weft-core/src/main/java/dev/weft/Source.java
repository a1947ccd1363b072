package dev.weft;

import static dev.weft.internal.util.Arguments.atLeast;
import static dev.weft.internal.util.Arguments.positiveNanos;

import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.monitor.Monitoring;
import dev.weft.internal.stream.Callbacks;
import dev.weft.internal.stream.CheckedEmitter;
import dev.weft.internal.stream.Concurrent;
import dev.weft.internal.stream.CursorState;
import dev.weft.internal.stream.Merge;
import dev.weft.internal.stream.Pairs;
import dev.weft.internal.stream.Recovery;
import dev.weft.internal.stream.Sequential;
import dev.weft.internal.stream.Sharing;
import dev.weft.internal.stream.SourceSubscriber;
import dev.weft.internal.stream.SourceSubscription;
import dev.weft.internal.stream.Terminals;
import dev.weft.internal.stream.Timed;
import dev.weft.internal.stream.chain.Accumulator;
import dev.weft.internal.stream.chain.Elements;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import dev.weft.runtime.stream.QuickLambda;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.stream.Collector;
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
 * nothing is produced before it is wanted. An operator that runs ahead of the consumer says how
 * far. Any task that an operator starts has ended by the time that {@code forEach} has.
 *
 * <p>A source's failure reaches the consumer after the elements that came before it. One that happens ahead of a
 * consumer which then stops early is still thrown. Cancelling the consumer unwinds the source, through every operator.
 * {@code null} is an element like any other.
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
         * Yields each element in turn, until cancellation stops it as it does {@link #yield}. If they come from a
         * generator, it is closed afterwards.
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
         * Runs another source, and yields its elements. Cancellation unwinds that source too. In a task, these calls
         * may nest to any depth, though each element takes time to pass through every one.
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

    /**
     * Where a callback puts the elements of one run of {@link #fromCallback}. Any thread may call it, and it never
     * waits.
     */
    public static final class Emitter<T extends @Nullable Object> {
        private final Mailbox<T> mailbox;

        private Emitter(Mailbox<T> mailbox) {
            this.mailbox = mailbox;
        }

        /** Adds an element. Returns false if the overflow policy refused it, or if the run has ended. */
        public boolean emit(T element) {
            return mailbox.offer(element);
        }

        /** Ends the source after the elements that it holds. It does nothing once the source has ended. */
        public void complete() {
            mailbox.end(null);
        }

        /** Fails the source after the elements that it holds. It does nothing once the source has ended. */
        public void fail(Throwable failure) {
            mailbox.end(Objects.requireNonNull(failure, "failure"));
        }
    }

    /** Gives a source's elements one request at a time, inside {@link #withCursor}. One task at a time may use it. */
    @Direct
    public static final class Cursor<T extends @Nullable Object> {
        private final CursorState<T> state;

        private Cursor(CursorState<T> state) {
            this.state = state;
        }

        /**
         * Waits until the source gives an element or ends. It throws the source's failure, in a {@link
         * CompletionException} if that is checked. Cancellation ends the wait, and loses no element.
         */
        @Suspends
        @Frameless
        public boolean hasNext() {
            return state.hasNext();
        }

        /**
         * Waits for the next element, and takes it. It throws the source's failure, in a {@link CompletionException} if
         * that is checked. Cancellation ends the wait, and loses no element.
         *
         * @throws NoSuchElementException if the source has ended
         */
        @Suspends
        @Frameless
        public T next() {
            return state.next();
        }
    }

    private static final int PUBLISHER_PREFETCH = 256;

    static {
        Monitoring.install();
    }

    private final Producer<T> producer;

    /** Whether it reads a collection or runs a {@link QuickLambda}, and calls no functions but such lambdas. */
    private final boolean quick;

    Source(Producer<T> producer) {
        this(producer, false);
    }

    private Source(Producer<T> producer, boolean quick) {
        this.producer = producer;
        this.quick = quick;
    }

    // Making one

    /** A source of whatever the body yields. */
    public static <T extends @Nullable Object> Source<T> of(SuspendingConsumer<Out<T>, ?> body) {
        boolean quick = isQuick(Bodies.requireWoven(body));
        return new Source<>(CheckedEmitter.<T, Out<T>>producerOf(body, quick, Out::new), quick);
    }

    /** A source with no elements. */
    public static <T extends @Nullable Object> Source<T> empty() {
        return new Source<>((sink, strand) -> null, true);
    }

    /** A source of the arguments, in order. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Source<T> just(T... elements) {
        return Source.<T>from(Arrays.asList(elements.clone()));
    }

    /** A source of the numbers from {@code from} up to, but not including, {@code to}. */
    public static Source<Integer> range(int from, int to) {
        return new Source<>(Sequential.range(from, to), true);
    }

    /** A source of these elements. If they come from a generator, it is closed when the run ends. */
    public static <T extends @Nullable Object> Source<T> from(Iterable<? extends T> elements) {
        Objects.requireNonNull(elements, "elements");
        return Generator.owned(elements) == null
                ? new Source<>(new Elements<T>(elements), elements instanceof Collection)
                : Source.<T>of(out -> out.yieldAll(elements));
    }

    /**
     * Subscribes each time that it runs, and keeps up to 256 elements requested ahead of the consumer. Stopping early
     * cancels the subscription, and drops the elements that were not consumed, with any error that followed them.
     */
    public static <T> Source<T> from(Flow.Publisher<? extends T> publisher) {
        return from(publisher, PUBLISHER_PREFETCH);
    }

    /**
     * Subscribes each time that it runs, and keeps up to {@code prefetch} elements requested and not yet consumed. With
     * 1, it requests each only when the consumer wants it. Stopping early cancels the subscription, and drops the
     * elements that were not consumed, with any error that followed them.
     */
    public static <T> Source<T> from(Flow.Publisher<? extends T> publisher, int prefetch) {
        Objects.requireNonNull(publisher, "publisher");
        return new Source<>(SourceSubscriber.<T>producerOf(publisher, atLeast(1, prefetch, "prefetch")));
    }

    /**
     * A source of what a callback emits. Each run calls {@code register}, which adds a listener and returns what
     * removes it. That is closed however the run ends.
     *
     * <pre>{@code
     * List<Consumer<String>> bus = new CopyOnWriteArrayList<>();
     * Source<String> events = Source.fromCallback(100, Overflow.DROP_OLDEST, emitter -> {
     *     Consumer<String> listener = emitter::emit;
     *     bus.add(listener);
     *     return () -> bus.remove(listener);
     * });
     * }</pre>
     *
     * @param capacity how many elements may wait for the consumer
     * @param overflow what happens to one more. A callback cannot wait, so {@link Overflow#WAIT} is refused
     */
    public static <T extends @Nullable Object> Source<T> fromCallback(
            int capacity, Overflow overflow, SuspendingFunction<Emitter<T>, ? extends AutoCloseable, ?> register) {
        Bodies.requireWoven(register);
        if (Objects.requireNonNull(overflow, "overflow") == Overflow.WAIT) {
            throw new IllegalArgumentException("A callback cannot wait for room. Choose another Overflow, or have a"
                    + " @Blocking callback send to a Channel");
        }
        return new Source<>(Callbacks.<T>producerOf(
                atLeast(1, capacity, "capacity"), overflow, mailbox -> register.apply(new Emitter<>(mailbox))));
    }

    /**
     * Counts from 0 for ever, at a fixed rate, with the first tick after one period. A consumer that falls behind gets
     * the overdue ticks without a pause, so none is lost and the later ones do not drift.
     */
    public static Source<Long> interval(Duration period) {
        return new Source<>(Timed.interval(positiveNanos(period, "period")));
    }

    // Making one from several

    /** Runs the sources one after another. A failure ends the whole. */
    public static <T extends @Nullable Object> Source<T> concat(Collection<? extends Source<? extends T>> sources) {
        return Source.<Source<? extends T>>from(List.copyOf(sources)).<T>flatMap(source -> source);
    }

    /** Runs the sources one after another. A failure ends the whole. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Source<T> concat(Source<? extends T>... sources) {
        return Source.<T>concat(List.of(sources));
    }

    /**
     * Runs the sources at once, and gives their elements as they come. Each may be 64 elements ahead. The first failure
     * cancels the rest.
     */
    public static <T extends @Nullable Object> Source<T> merge(Collection<? extends Source<? extends T>> sources) {
        List<Producer<T>> all = new ArrayList<>(sources.size());
        boolean allQuick = true;
        for (Source<? extends T> source : sources) {
            all.add(Producer.<T>widen(source.producer));
            allQuick &= source.quick;
        }
        return new Source<>(allQuick ? Merge.<T>inTurns(all) : Merge.<T>all(all));
    }

    /**
     * Runs the sources at once, and gives their elements as they come. Each may be 64 elements ahead. The first failure
     * cancels the rest.
     */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Source<T> merge(Source<? extends T>... sources) {
        return Source.<T>merge(Arrays.asList(sources));
    }

    /**
     * Runs both sources at once, and applies a function to their first elements, then to their second, and so on. When
     * either has run out or failed, the other is cancelled. Each may be 64 elements ahead.
     */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Source<R> zip(
            Source<A> first, Source<B> second, SuspendingBiFunction<? super A, ? super B, ? extends R, ?> function) {
        return new Source<>(Pairs.<A, B, R>zip(
                first.producer, second.producer, first.quick && second.quick, Bodies.requireWoven(function)));
    }

    /**
     * Runs both sources at once. Once both have given an element, it applies a function to the newest of each whenever
     * either gives one. It ends when both have. If one fails, or ends without an element, the other is cancelled. Each
     * may be one element ahead.
     */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object>
            Source<R> combine(
                    Source<A> first,
                    Source<B> second,
                    SuspendingBiFunction<? super A, ? super B, ? extends R, ?> function) {
        return new Source<>(Pairs.<A, B, R>combine(first.producer, second.producer, Bodies.requireWoven(function)));
    }

    // Running one

    /**
     * Runs the source, and the action for each element. The action's exception passes through as it is; the source's
     * does if unchecked, and comes in a {@link CompletionException} if checked. Cancellation unwinds the source.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void forEach(SuspendingConsumer<? super T, E> action) throws E {
        Terminals.<T, RuntimeException>forEach(producer, Bodies.requireWoven(action), null);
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
        Objects.requireNonNull(checked, "checked");
        Terminals.<T, X>forEach(producer, Bodies.requireWoven(action), checked);
    }

    /**
     * Returns all the elements, in a new list. Cancellation unwinds the source. Its checked failure comes in a
     * {@link CompletionException}.
     */
    @Suspends
    public List<T> toList() {
        List<T> elements = new ArrayList<>();
        Terminals.run(producer, Sinks.<T>into(elements::add));
        return elements;
    }

    /**
     * Returns what a collector makes of all the elements. Cancellation unwinds the source. Its checked failure comes in
     * a {@link CompletionException}.
     */
    @Suspends
    @Frameless
    public <R extends @Nullable Object> R collect(Collector<? super T, ?, R> collector) {
        return Terminals.collect(producer, Objects.requireNonNull(collector, "collector"));
    }

    /**
     * Applies a function to the seed and the first element, then to that result and the second, and so on, and returns
     * the last result. The function's exception passes through as it is. Cancellation unwinds the source. Its checked
     * failure comes in a {@link CompletionException}.
     */
    @Suspends
    @Frameless
    public <R extends @Nullable Object, E extends Throwable> R reduce(
            R seed, SuspendingBiFunction<? super R, ? super T, ? extends R, E> function) throws E {
        return Terminals.reduce(producer, new Accumulator<T, R>(seed, Bodies.requireWoven(function)));
    }

    /**
     * Returns the number of elements. Cancellation unwinds the source. Its checked failure comes in a
     * {@link CompletionException}.
     */
    @Suspends
    @Frameless
    public long count() {
        return Terminals.count(producer);
    }

    /**
     * Returns the first element, once it has stopped the source as {@link #take} does. Cancellation unwinds the source.
     * Its checked failure comes in a {@link CompletionException}.
     *
     * @throws NoSuchElementException if there is none
     */
    @Suspends
    @Frameless
    public T first() {
        return Terminals.last(take(1).producer, false);
    }

    /**
     * Returns the first element, once it has stopped the source as {@link #take} does; or null if there is none.
     * Cancellation unwinds the source. Its checked failure comes in a {@link CompletionException}.
     */
    @Suspends
    @Frameless
    public @Nullable T firstOrNull() {
        return Terminals.last(take(1).producer, true);
    }

    /**
     * Returns the last element. Cancellation unwinds the source. Its checked failure comes in a {@link
     * CompletionException}.
     *
     * @throws NoSuchElementException if there is none
     */
    @Suspends
    @Frameless
    public T last() {
        return Terminals.last(producer, false);
    }

    /**
     * Sends each element to a channel, and leaves the channel open, since other sources may share it. A full channel
     * slows the source, and a null element is an error. Cancellation unwinds the source. Its checked failure comes in a
     * {@link CompletionException}.
     *
     * @throws ChannelClosedException if the channel is closed first
     */
    @Suspends
    @Frameless
    @SuppressWarnings("NullAway")
    public void sendTo(Channel<? super T> channel) {
        Objects.requireNonNull(channel, "channel");
        Terminals.run(producer, Sinks.<T>into(channel::send));
    }

    /**
     * Runs a body that pulls the elements from a cursor, and returns its result. The source runs in a task of its own,
     * and only while the cursor is waiting for it. When the body ends or is cancelled, so is the source, and this waits
     * for it.
     *
     * <pre>{@code
     * Source<String> lines = Source.just("title", "date", "body");
     * String header = lines.withCursor(cursor -> cursor.next() + cursor.next());
     * }</pre>
     */
    @Suspends
    @Frameless
    public <R extends @Nullable Object, E extends Throwable> R withCursor(SuspendingFunction<Cursor<T>, R, E> body)
            throws E {
        Bodies.requireWoven(body);
        return CursorState.<T, R>run(producer, state -> body.apply(new Cursor<>(state)));
    }

    /**
     * Runs the source for each subscriber, in a task on {@link Dispatchers#cpu()} and outside any scope. It runs one
     * element ahead of demand, so it completes without a further request. Cancelling the subscription cancels the task.
     * A null element is an error.
     */
    public Flow.Publisher<T> toPublisher() {
        return toPublisher(Dispatchers.cpu());
    }

    /**
     * Runs the source for each subscriber, in a task on the given dispatcher and outside any scope. It runs one element
     * ahead of demand, so it completes without a further request. Cancelling the subscription cancels the task. A null
     * element is an error.
     */
    public Flow.Publisher<T> toPublisher(Executor executor) {
        Objects.requireNonNull(executor, "executor");
        return subscriber -> SourceSubscription.start(producer, executor, subscriber);
    }

    // Operators that run in the consumer's task, and so never ahead of it

    /** Applies a function to each element. */
    public <R extends @Nullable Object> Source<R> map(SuspendingFunction<? super T, ? extends R, ?> function) {
        Bodies.requireWoven(function);
        return new Source<>(
                (sink, strand) -> producer.start(Sinks.<T, R>map(function, sink), strand), quick && isQuick(function));
    }

    /** Keeps the elements that pass a test. */
    public Source<T> filter(SuspendingFunction<? super T, Boolean, ?> test) {
        Bodies.requireWoven(test);
        return new Source<>(
                (sink, strand) -> producer.start(Sinks.<T>filter(test, null, sink), strand), quick && isQuick(test));
    }

    /** Runs an action for each element, before passing that element on. */
    public Source<T> onEach(SuspendingConsumer<? super T, ?> action) {
        Bodies.requireWoven(action);
        return new Source<>(
                (sink, strand) -> producer.start(Sinks.<T>each(action, sink), strand), quick && isQuick(action));
    }

    /**
     * The first {@code count} elements. It then cancels this source, without asking it for another; so clean-up there
     * that waits needs {@link Weft#shield}.
     */
    public Source<T> take(long count) {
        return atLeast(0, count, "count") == 0
                ? Source.<T>empty()
                : new Source<>((sink, strand) -> Sinks.take(producer, count, sink, strand), quick);
    }

    /** The elements before the first that fails a test. It then cancels this source, as {@link #take} does. */
    public Source<T> takeWhile(SuspendingFunction<? super T, Boolean, ?> test) {
        return new Source<>(Sequential.<T>takeWhile(producer, Bodies.requireWoven(test)), quick && isQuick(test));
    }

    /** The elements after the first {@code count}. */
    public Source<T> drop(long count) {
        return new Source<>(Sequential.drop(producer, atLeast(0, count, "count")), quick);
    }

    /** The elements from the first that fails a test onwards. */
    public Source<T> dropWhile(SuspendingFunction<? super T, Boolean, ?> test) {
        return new Source<>(Sequential.<T>dropWhile(producer, Bodies.requireWoven(test)), quick && isQuick(test));
    }

    /** Drops each element that equals the one before it. */
    public Source<T> distinctUntilChanged() {
        return new Source<>(Sequential.distinctUntilChanged(producer));
    }

    /** Gives the seed, and then for each element the function's result for the previous result and that element. */
    public <R extends @Nullable Object> Source<R> scan(
            R seed, SuspendingBiFunction<? super R, ? super T, ? extends R, ?> function) {
        return new Source<>(
                Sequential.<T, R>scan(producer, seed, Bodies.requireWoven(function)), quick && isQuick(function));
    }

    /**
     * Groups elements into lists of {@code size}. When this source ends or fails, a shorter list gives what is left.
     */
    public Source<List<T>> batch(int size) {
        return new Source<>(Sequential.batch(producer, atLeast(1, size, "size")));
    }

    /** Runs a body for each element, and gives whatever that yields. */
    public <R extends @Nullable Object> Source<R> transform(SuspendingBiConsumer<? super T, Out<R>, ?> body) {
        Bodies.requireWoven(body);
        return Source.<R>of(out -> Producer.run(producer, Sinks.<T, Out<R>>into(body, out)));
    }

    /** Runs the source that the function gives for each element, one after another. */
    public <R extends @Nullable Object> Source<R> flatMap(
            SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        Bodies.requireWoven(function);
        return new Source<>((sink, strand) ->
                producer.start(Sinks.<T, Source<? extends R>, R>flatMap(function, Source::producerOf, sink), strand));
    }

    /** Delays elements so that at most {@code count} pass in any stretch of {@code period}. It drops none. */
    public Source<T> rateLimit(int count, Duration period) {
        return new Source<>(Timed.rateLimit(producer, atLeast(1, count, "count"), positiveNanos(period, "period")));
    }

    /**
     * Runs an action once this source has ended, shielded from cancellation. It is given null if the elements ran out,
     * a {@link Cancelled} if the consumer stopped or was cancelled, and otherwise the failure, of the source or the
     * consumer, which is then still thrown. If the action fails too, that is suppressed on it.
     */
    public Source<T> onCompletion(SuspendingConsumer<@Nullable Throwable, ?> action) {
        return new Source<>(Recovery.onCompletion(producer, Bodies.requireWoven(action)));
    }

    /**
     * Runs this source again from its start when it fails, until the policy gives up; so elements may come again. It
     * never retries the failure of the consumer or of a later operator, nor a cancellation or a failure that follows
     * one. The policy sees an exception without any {@link CompletionException} around it.
     */
    public Source<T> retry(RetryPolicy policy) {
        return new Source<>(Recovery.retry(producer, Objects.requireNonNull(policy, "policy")::delayAfter));
    }

    /**
     * When this source fails with an {@link Exception}, goes on with the source that the function gives for it. It
     * never handles the failure of the consumer or of a later operator, nor a cancellation or a failure that follows
     * one. The function is given the exception without any {@link CompletionException} around it.
     */
    public Source<T> recover(SuspendingFunction<? super Exception, ? extends Source<? extends T>, ?> fallback) {
        return recover(Exception.class, fallback);
    }

    /**
     * When this source fails with an exception of the given type, bare or in a {@link CompletionException}, goes on
     * with the source that the function gives for it. It never handles the failure of the consumer or of a later
     * operator, nor a cancellation or a failure that follows one.
     */
    public <X extends Exception> Source<T> recover(
            Class<X> type, SuspendingFunction<? super X, ? extends Source<? extends T>, ?> fallback) {
        Objects.requireNonNull(type, "type");
        Bodies.requireWoven(fallback);
        return new Source<>(
                Recovery.<T, X>recover(producer, type, failure -> Source.<T>producerOf(fallback.apply(failure))));
    }

    /**
     * Cancels this source and fails with {@link TimedOutException} if an element, or the end, takes longer than {@code
     * limit} to come. The time that the consumer takes does not count, and this source does not run meanwhile.
     */
    public Source<T> timeout(Duration limit) {
        return new Source<>(Timed.timeout(producer, positiveNanos(limit, "limit")));
    }

    // Operators that start tasks

    /** Runs this source in a task of its own, up to {@code capacity} elements ahead of the one being consumed. */
    public Source<T> buffer(int capacity) {
        return new Source<>(Concurrent.buffer(producer, atLeast(1, capacity, "capacity"), null));
    }

    /**
     * Runs this source, with the operators before this one, in a task on another dispatcher and up to 64 elements
     * ahead. The consumer and the later operators stay where they are.
     */
    public Source<T> runOn(Executor executor) {
        Objects.requireNonNull(executor, "executor");
        return new Source<>(Concurrent.buffer(producer, Lane.READ_AHEAD, executor));
    }

    /**
     * Runs this source at its own pace, and gives a slow consumer only the newest element. The last is always given.
     */
    public Source<T> conflate() {
        return new Source<>(Concurrent.conflate(producer));
    }

    /**
     * Runs up to {@code parallelism} of the function's sources at once, and gives their elements as they come. Each may
     * be 64 elements ahead. The first failure cancels the rest.
     */
    public <R extends @Nullable Object> Source<R> flatMap(
            int parallelism, SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        return this.<R>flatMap(parallelism, Lane.READ_AHEAD, function);
    }

    /**
     * Runs up to {@code parallelism} of the function's sources at once, and gives their elements as they come. Each may
     * be {@code ahead} elements ahead of the one that it has waiting; with 0, it pauses until that one has been
     * consumed. The first failure cancels the rest.
     */
    public <R extends @Nullable Object> Source<R> flatMap(
            int parallelism, int ahead, SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        return new Source<>(Merge.<R>of(
                this.<R>producers(function), atLeast(1, parallelism, "parallelism"), atLeast(0, ahead, "ahead")));
    }

    /**
     * Runs the source that the function gives for the newest element. A newer element cancels that source, waits for it
     * to unwind, and drops any element of its that the consumer has not been ready for. This source runs at its own
     * pace, and the source of its last element is always seen through. A failure of either cancels the other.
     */
    public <R extends @Nullable Object> Source<R> flatMapLatest(
            SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        return new Source<>(Concurrent.<R>latest(this.<R>producers(function)));
    }

    /**
     * Applies a function to each element, but when a newer one comes, cancels that call or drops a result that the
     * consumer has not been ready for. This source runs at its own pace, and its last element is always seen through.
     */
    public <R extends @Nullable Object> Source<R> mapLatest(SuspendingFunction<? super T, ? extends R, ?> function) {
        Bodies.requireWoven(function);
        return this.<R>flatMapLatest(element -> Source.<R>from(Collections.singletonList(function.apply(element))));
    }

    /**
     * Applies a function to several elements at once, and keeps their order. At most {@code parallelism} elements have
     * been produced and not yet consumed. If the function fails, the others are cancelled at once.
     */
    public <R extends @Nullable Object> Source<R> mapParallel(
            int parallelism, SuspendingFunction<? super T, ? extends R, ?> function) {
        Bodies.requireWoven(function);
        return new Source<>(Concurrent.<T, R>mapParallel(producer, atLeast(1, parallelism, "parallelism"), function));
    }

    /**
     * Gives an element only once {@code quiet} has passed without another. The last is given as soon as this source
     * ends.
     */
    public Source<T> debounce(Duration quiet) {
        return new Source<>(Timed.debounce(producer, Duration.ofNanos(positiveNanos(quiet, "quiet"))));
    }

    /**
     * Runs this source at its own pace, and at the end of each period gives the newest element, unless that has been
     * given. The last is given as soon as this source ends.
     */
    public Source<T> sample(Duration period) {
        return new Source<>(Timed.sample(producer, positiveNanos(period, "period")));
    }

    /**
     * Groups elements into lists, none empty. A list is given when it has {@code size} elements, when {@code maxWait}
     * has passed since its first, or when this source ends.
     */
    public Source<List<T>> batch(int size, Duration maxWait) {
        Duration limit = Duration.ofNanos(positiveNanos(maxWait, "maxWait"));
        return new Source<>(Timed.batch(producer, atLeast(1, size, "size"), limit));
    }

    /**
     * Lets consumers share one run of this source, in a task of the scope. The first consumer starts it, and the last
     * to leave cancels it and waits for it. Each gets the elements from when it joined, and then the end or the
     * failure. The run stays at most 64 elements ahead of the slowest. A consumer that comes after the run has ended
     * starts another.
     */
    public Source<T> share(Scope scope) {
        return share(scope, 1, 0);
    }

    /**
     * Lets consumers share one run of this source, in a task of the scope. It starts once there are {@code subscribers}
     * of them, and the last to leave cancels it and waits for it. Each gets up to {@code replay} of the elements from
     * before it joined, the later ones, and then the end or the failure. The run stays at most 64 elements ahead of the
     * slowest, or {@code replay} if that is more. A consumer that comes after the run has ended counts towards another.
     */
    public Source<T> share(Scope scope, int subscribers, int replay) {
        return new Source<>(Sharing.of(
                producer, scope.state, atLeast(1, subscribers, "subscribers"), atLeast(0, replay, "replay")));
    }

    /**
     * For each element, a producer that calls the function, so that the call is made in the task which runs its result.
     */
    private <R extends @Nullable Object> Producer<Producer<R>> producers(
            SuspendingFunction<? super T, ? extends Source<? extends R>, ?> function) {
        Bodies.requireWoven(function);
        return this.<Producer<R>>map(element -> Producer.<R>suspending(
                        sink -> Producer.run(Source.<R>producerOf(function.apply(element)), sink)))
                .producer;
    }

    /** A proxy may have taken all of a lambda's interfaces. */
    private static boolean isQuick(Object function) {
        return function instanceof QuickLambda && !(function instanceof Proxy);
    }

    private static <R extends @Nullable Object> Producer<R> producerOf(Source<? extends R> source) {
        return Producer.<R>widen(Objects.requireNonNull(source, "The function returned null, not a Source").producer);
    }
}
