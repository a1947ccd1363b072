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
import dev.weft.runtime.Strand;
import java.util.Iterator;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * One run of a source that comes from a publisher. The numbers are those of the Reactive Streams rules.
 *
 * <p>The publisher's signals are serial (1.3), so it is the one producer of a lane. An element that it sends from
 * inside the task's own call to {@code request} skips the lane and goes straight to the sink, as long as nothing is
 * ahead of it.
 */
@Direct
public final class SourceSubscriber<T> implements Flow.Subscriber<T> {
    private final Strand strand;
    private final Job job;
    private final Driver<T> driver;
    private final int prefetch;

    /** One element at a time gains nothing from it, and no function may suspend under the publisher's plain frames. */
    private final boolean mayPushDirectly;

    private final Lane<T> lane = new Lane<>(0, new Signal("a publisher", this::reach));

    // Written under the monitor.
    private volatile Flow.@Nullable Subscription subscription;

    /** Written before {@code ended}. */
    private @Nullable Throwable failure;

    /** Whether the publisher or the run has ended, after which signals are ignored. */
    private volatile boolean ended;

    /** How many elements have been requested in all. Only the task writes it. */
    private volatile long requested;

    /** How many elements the publisher has sent. Only its signals touch it. */
    private long received;

    /**
     * The task's thread, while it is inside {@code request}. Another thread may read a stale value, but never itself.
     */
    private @Nullable Thread requesting;

    // The task's.
    private Sink<T> directSink;
    private long pushedDirectly;
    private boolean cancelled;

    /** The number of the element that may skip the lane, counted from 1; or 0 while none may. */
    private long nextDirect;

    /** What a push from {@code onNext} left for the task to do. */
    private @Nullable Rest unfinished;

    private SourceSubscriber(Sink<T> sink, Strand strand, int prefetch) {
        this.strand = strand;
        this.job = Job.of(strand);
        this.driver = new Driver<>(sink, job);
        this.directSink = sink;
        this.prefetch = prefetch;
        this.mayPushDirectly = prefetch > 1 && !sink.maySuspend();
    }

    /** A producer that keeps up to {@code prefetch} elements requested and not yet consumed. */
    public static <T> Producer<T> producerOf(Flow.Publisher<? extends T> publisher, int prefetch) {
        return (sink, strand) -> () -> new SourceSubscriber<>(sink, Strand.current(), prefetch).run(publisher);
    }

    @Suspends
    private @Nullable Stop run(Flow.Publisher<? extends T> publisher) throws Throwable {
        Job.checkpoint(Strand.current());
        Stop stop;
        try {
            publisher.subscribe(this);
            stop = consume();
        } catch (Throwable thrown) {
            Throwable next = close();
            // That the publisher was cancelled too is nothing to a run that has stopped.
            throw next == null || next instanceof CancellationException
                    ? thrown
                    : Failures.merge(thrown, Failures.wrap(next));
        }
        Throwable next = close();
        if (next != null && !(stop != null && next instanceof CancellationException)) {
            throw next;
        }
        return stop;
    }

    /** Only the task calls the subscription, so those calls are serial (2.7). */
    @Suspends
    private @Nullable Stop consume() throws Throwable {
        Iterator<T> untilRequestIsDue = lane.iteratorWhile(() -> !isRequestDue());
        Stop stop = null;
        while (stop == null) {
            boolean closed = lane.isClosed();
            Job.checkpoint(Strand.current());
            Flow.Subscription current = subscription;
            if (current != null && isRequestDue()) {
                stop = driver.settle(requestMore(current));
            } else if (!lane.isEmpty()) {
                stop = driver.drain(untilRequestIsDue);
            } else if (closed) {
                break;
            } else {
                lane.filled().await();
            }
        }
        return stop;
    }

    private long consumed() {
        return pushedDirectly + lane.taken();
    }

    /** Asking again when three quarters have been consumed keeps requests few, and demand above zero. */
    private boolean isRequestDue() {
        return requested - consumed() <= prefetch / 4 && !ended;
    }

    /** Returns what the pushes made during the request have left to do. */
    private @Nullable Rest requestMore(Flow.Subscription current) {
        long total = consumed() + prefetch;
        long count = total - requested;
        requested = total;
        nextDirect = consumed() + 1;
        directSink = driver.sinkFor((int) count);
        requesting = mayPushDirectly ? Thread.currentThread() : null;
        try {
            current.request(count);
        } finally {
            requesting = null;
        }
        Rest rest = unfinished;
        unfinished = null;
        return rest;
    }

    /** Nothing may be thrown at the publisher (2.13), so the sink's failure is left for the task to throw. */
    private void pushDirectly(T element) {
        long number = nextDirect;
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
        return lane.isEmpty() ? failure : null;
    }

    /** A failure that comes after this is ignored, since it may be the cancellation's own doing. */
    private void cancel() {
        if (cancelled) {
            return;
        }
        cancelled = true;
        if (!ended) {
            synchronized (this) {
                ended = true;
            }
        }
        Flow.Subscription current = subscription;
        if (current != null) {
            current.cancel();
        }
    }

    /** The wait is inside a simulation only if the publisher is a source that runs in the same one. */
    private Reach reach(Environment environment) {
        return Reach.insideIf(subscription instanceof SourceSubscription<?> own && own.runsIn(environment));
    }

    /** One that comes after the run has ended is cancelled, as is a second (2.5). */
    @Override
    public void onSubscribe(Flow.Subscription offered) {
        Objects.requireNonNull(offered, "subscription");
        boolean wanted;
        synchronized (this) {
            wanted = !ended && subscription == null;
            if (wanted) {
                subscription = offered;
            }
        }
        if (wanted) {
            lane.filled().raise();
        } else {
            offered.cancel();
        }
    }

    @Override
    public void onNext(T element) {
        Objects.requireNonNull(element, "element");
        if (ended) {
            return;
        }
        if (++received > requested) {
            end(new IllegalStateException("The publisher sent more elements than were requested"));
        } else if (requesting == Thread.currentThread() && received == nextDirect) {
            pushDirectly(element);
        } else {
            lane.put(element);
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
        synchronized (this) {
            if (ended) {
                return;
            }
            failure = thrown;
            ended = true;
        }
        lane.close();
    }
}
