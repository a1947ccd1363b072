package dev.weft.internal.stream;

import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source that comes from a publisher. The numbers are those of the Reactive Streams rules.
 *
 * <p>The publisher's signals are serial (1.3), so it is the one producer of a lane. A signal that it gives from inside
 * the task's own call has nobody to race with or to wake. Such an element goes straight to the sink, as long as nothing
 * is ahead of it. So a publisher that gives all its signals that way needs no lane, and no atomic operation.
 */
@Direct
@SuppressWarnings("rawtypes")
public final class SourceSubscriber<T> implements Flow.Subscriber<T> {
    private static final AtomicReferenceFieldUpdater<SourceSubscriber, Flow.@Nullable Subscription> SUBSCRIPTION =
            AtomicReferenceFieldUpdater.newUpdater(SourceSubscriber.class, Flow.Subscription.class, "subscription");
    private static final AtomicReferenceFieldUpdater<SourceSubscriber, @Nullable Lane> LANE =
            AtomicReferenceFieldUpdater.newUpdater(SourceSubscriber.class, Lane.class, "lane");
    private static final AtomicLongFieldUpdater<SourceSubscriber> REQUESTED =
            AtomicLongFieldUpdater.newUpdater(SourceSubscriber.class, "requested");
    private static final AtomicIntegerFieldUpdater<SourceSubscriber> ENDED =
            AtomicIntegerFieldUpdater.newUpdater(SourceSubscriber.class, "ended");

    /** Takes the place of a subscription that has not come by the end of the run. */
    private static final Flow.Subscription TOO_LATE = new Flow.Subscription() {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
    };

    /** The count of elements once the publisher has ended, so that no later one passes for one that was requested. */
    private static final long TOO_MANY = Long.MAX_VALUE / 2;

    private final Strand strand;
    private final Job job;
    private final Driver<T> driver;
    private final int prefetch;

    /** One element at a time gains nothing from it, and no function may suspend under the publisher's plain frames. */
    private final boolean mayPushDirectly;

    private volatile Flow.@Nullable Subscription subscription;

    /** Made by whoever needs it first. */
    private volatile @Nullable Lane<T> lane;

    // Only the publisher's signals write these.
    private long received;
    private @Nullable Throwable failure;

    /** Not zero once the publisher has ended. The write publishes {@code failure}. */
    private volatile int ended;

    // Only the task writes the rest.

    /** How many elements have been requested in all. */
    private volatile long requested;

    /** The task's thread, while it calls the publisher. Another thread may read a stale value, but never itself. */
    private @Nullable Thread calling;

    /** Whether signals are to be ignored. One that the cancellation itself causes is sure to see this. */
    private boolean cancelled;

    private Sink<T> directSink;
    private long pushedDirectly;

    /** The number of the element that may skip the lane, counted from 1; or 0 while none may. */
    private long nextDirect;

    /** What a push from {@code onNext} left for the task to do. */
    private @Nullable Rest unfinished;

    private SourceSubscriber(Sink<T> sink, Strand strand, int prefetch) {
        this.strand = strand;
        this.job = Job.checkpoint(strand);
        this.driver = new Driver<>(sink, job);
        this.directSink = sink;
        this.prefetch = prefetch;
        this.mayPushDirectly = prefetch > 1 && !sink.maySuspend();
    }

    /** A producer that keeps up to {@code prefetch} elements requested and not yet consumed. */
    public static <T> Producer<T> producerOf(Flow.Publisher<? extends T> publisher, int prefetch) {
        return (sink, strand) ->
                Rest.after(new SourceSubscriber<>(sink, strand, prefetch).begin(publisher, strand), strand);
    }

    @Root
    private @Nullable Stop begin(Flow.Publisher<? extends T> publisher, Strand unusedStrand) throws Throwable {
        return run(publisher);
    }

    @Suspends
    private @Nullable Stop run(Flow.Publisher<? extends T> publisher) throws Throwable {
        Stop stop;
        try {
            subscribeTo(publisher);
            stop = consume();
        } catch (Throwable thrown) {
            Throwable next = close();
            // That the publisher was cancelled too is nothing to a run that has stopped.
            throw next == null || next instanceof CancellationException
                    ? thrown
                    : Failures.merge(thrown, Failures.wrap(next));
        }
        if (stop == null && failure == null) {
            return null;
        }
        Throwable next = close();
        if (next != null && !(stop != null && next instanceof CancellationException)) {
            throw next;
        }
        return stop;
    }

    private void subscribeTo(Flow.Publisher<? extends T> publisher) {
        calling = Thread.currentThread();
        try {
            publisher.subscribe(this);
        } finally {
            calling = null;
        }
    }

    /** Only the task calls the subscription, so those calls are serial (2.7). */
    @Suspends
    private @Nullable Stop consume() throws Throwable {
        Stop stop = null;
        while (stop == null) {
            boolean hadEnded = ended != 0;
            Job.checkpoint(Strand.current());
            Flow.Subscription current = subscription;
            if (current != null && isRequestDue()) {
                Rest rest = requestMore(current);
                stop = rest == null && ended != 0 ? null : driver.settle(rest);
            } else if (hasQueued()) {
                stop = driver.drain(lane().iteratorWhile(() -> !isRequestDue()));
            } else if (hadEnded) {
                break;
            } else {
                lane().filled().await();
            }
        }
        return stop;
    }

    private boolean hasQueued() {
        Lane<T> made = lane;
        return made != null && !made.isEmpty();
    }

    private long consumed() {
        Lane<T> made = lane;
        return pushedDirectly + (made == null ? 0 : made.taken());
    }

    /** Asking again when three quarters have been consumed keeps requests few, and demand above zero. */
    private boolean isRequestDue() {
        return requested - consumed() <= prefetch / 4 && ended == 0;
    }

    /** Returns what the pushes made during the request have left to do. */
    private @Nullable Rest requestMore(Flow.Subscription current) {
        long consumed = consumed();
        long count = consumed + prefetch - requested;
        REQUESTED.lazySet(this, consumed + prefetch);
        nextDirect = mayPushDirectly ? consumed + 1 : 0;
        directSink = driver.sinkFor((int) count);
        calling = Thread.currentThread();
        try {
            current.request(count);
        } finally {
            calling = null;
        }
        Rest rest = unfinished;
        unfinished = null;
        return rest;
    }

    /** Nothing may be thrown at the publisher (2.13), so the sink's failure is left for the task to throw. */
    private void pushDirectly(T element, long number) {
        nextDirect = 0;
        pushedDirectly++;
        try {
            Rest rest = directSink.push(element, strand);
            if (rest == null) {
                // Once the job may be cancelled, the rest of the request waits in the lane until the task has looked.
                nextDirect = Driver.mustUnwind(job) ? 0 : number + 1;
                return;
            }
            unfinished = rest;
            if (!(rest instanceof Stop)) {
                return;
            }
        } catch (Throwable thrown) {
            unfinished = () -> {
                throw thrown;
            };
        }
        cancel();
    }

    /** Ends the run. Returns the publisher's failure, if that is the next thing that the consumer would have met. */
    private @Nullable Throwable close() {
        cancel();
        return ended != 0 && !hasQueued() ? failure : null;
    }

    /** A failure that comes after this is ignored, since it may be the cancellation's own doing. */
    private void cancel() {
        if (!cancelled) {
            cancelled = true;
            if (subscription != null || !SUBSCRIPTION.compareAndSet(this, null, TOO_LATE)) {
                Objects.requireNonNull(subscription).cancel();
            }
        }
    }

    private boolean isInTasksCall() {
        return calling == Thread.currentThread();
    }

    private Lane<T> lane() {
        if (lane == null) {
            LANE.compareAndSet(this, null, new Lane<T>(0, new Signal("a publisher", this::reach)));
        }
        return Objects.requireNonNull(lane);
    }

    /** The wait is inside a simulation only if the publisher is a source that runs in the same one. */
    private Reach reach(Environment environment) {
        return Reach.insideIf(subscription instanceof SourceSubscription<?> own && own.runsIn(environment));
    }

    /** One that comes after the run has ended is cancelled, as is a second (2.5). */
    @Override
    public void onSubscribe(Flow.Subscription offered) {
        Objects.requireNonNull(offered, "subscription");
        if (ended != 0 || subscription != null) {
            offered.cancel();
        } else if (isInTasksCall()) {
            SUBSCRIPTION.lazySet(this, offered);
        } else if (SUBSCRIPTION.compareAndSet(this, null, offered)) {
            lane().filled().raise();
        } else {
            offered.cancel();
        }
    }

    @Override
    public void onNext(T element) {
        Objects.requireNonNull(element, "element");
        long number = ++received;
        if (isInTasksCall() && number == nextDirect && number <= requested) {
            pushDirectly(element, number);
        } else if (number > requested) {
            end(new IllegalStateException("The publisher sent more elements than were requested"));
        } else if (!cancelled) {
            enqueue(element);
        }
    }

    private void enqueue(T element) {
        if (isInTasksCall()) {
            lane().putQuietly(element);
        } else {
            lane().put(element);
        }
    }

    @Override
    public void onError(Throwable thrown) {
        end(Objects.requireNonNull(thrown, "failure"));
    }

    @Override
    public void onComplete() {
        end(null);
    }

    private void end(@Nullable Throwable thrown) {
        if (ended == 0 && !cancelled) {
            failure = thrown;
            received = TOO_MANY;
            ENDED.lazySet(this, 1);
            if (!isInTasksCall()) {
                lane().close();
            }
        }
    }
}
