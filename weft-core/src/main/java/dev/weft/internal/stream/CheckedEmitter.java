package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Puller;
import dev.weft.internal.util.Headroom;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes what a user's source body yields to the sink, for one run, and enforces the rules of {@link Sink} on that
 * body. Any job but the body's own is refused at once, so the fields need no lock.
 *
 * <p>When the sink stops, the body is cancelled by way of a region of its own. A private exception would not do, since
 * the body could catch it or retry it, or a scope could take it for a failure. Throwing takes as long as a short run does,
 * so the yield first suspends. If no method of the body turns out to be inside a {@code try}, their frames are dropped.
 */
@Direct
public final class CheckedEmitter<T extends @Nullable Object> {
    /** Stands for the whole of a push that must first go back to the consumer's context. */
    private static final Rest AS_CONSUMER = () -> null;

    private final Job job;
    private final Context consumerContext;

    /** The region in which the body began. It is {@link #own}, if there is one. */
    private final @Nullable Region consumerRegion;

    /** The region by which the body is cancelled. There is none if the sink never stops, or if the body is quick. */
    private final @Nullable Region own;

    /** The sink's owner, if that is a puller. It runs no user's code and is never cancelled, so it needs no checks. */
    private final @Nullable Puller<T> puller;

    private Sink<T> sink;

    /** Made at the end of the first burst, which a short run never reaches. */
    private @Nullable Driver<T> driver;

    /** How many more elements may pass before the driver sees whether others should have a turn. */
    private int leftInBurst;

    private boolean open = true;

    /** Whether the body has yet to suspend, so that {@link #enter} is still its caller. */
    private boolean entering;

    private boolean suspendedToStop;

    /** Whether the sink has stopped or was cancelled: for good, or only by a timeout that the body put around its yield. */
    private boolean interrupted;

    /** What the sink threw, other than {@link Cancelled}. The run fails with it even if the body catches it. */
    private @Nullable Throwable refusal;

    private @Nullable Stop stop;

    private CheckedEmitter(Sink<T> sink, Job job, boolean quick) {
        this.job = job;
        this.consumerContext = job.context;
        this.own = !quick && sink.mayStop() ? new Region(job, false) : null;
        this.consumerRegion = own != null ? own : job.region;
        this.puller = Puller.behind(sink);
        this.sink = sink;
        this.leftInBurst = Driver.burstLength(job);
    }

    /**
     * A producer of what a body yields. The body's argument is what {@code facade} makes of the emitter.
     *
     * @param quick whether the body is a {@code QuickLambda}, which can neither catch a cancellation nor wait after one
     */
    public static <T extends @Nullable Object, O> Producer<T> producerOf(
            SuspendingConsumer<O, ?> body, boolean quick, Function<CheckedEmitter<T>, O> facade) {
        return (sink, strand) -> {
            CheckedEmitter<T> emitter = new CheckedEmitter<>(sink, Job.checkpoint(strand), quick);
            return Rest.after(emitter.begin(body, facade.apply(emitter), strand), strand);
        };
    }

    @Root
    private <O> @Nullable Stop begin(SuspendingConsumer<O, ?> body, O out, Strand unusedStrand) throws Throwable {
        return run(body, out);
    }

    @Suspends
    private <O> @Nullable Stop run(SuspendingConsumer<O, ?> body, O out) throws Throwable {
        if (own != null) {
            own.enter(job);
        }
        Throwable failure = null;
        try {
            if (own != null && own.isDeep()) {
                job.park(Pause.UNWIND);
            }
            enter(body, out);
        } catch (Throwable thrown) {
            failure = thrown;
        } finally {
            if (own != null) {
                own.exit(job);
            }
        }
        return close(failure);
    }

    /** Calls the body, and ends it here if it has suspended only to stop. */
    @Suspends
    @Frameless
    private <O> void enter(SuspendingConsumer<O, ?> body, O out) throws Throwable {
        entering = true;
        call(body, out, Strand.current());
        entering = false;
        if (suspendedToStop && !job.dropUnwoundFrames()) {
            job.throwOnResuming(cancelBody());
        }
    }

    @Root
    private static <O> void call(SuspendingConsumer<O, ?> body, O out, Strand unusedStrand) throws Throwable {
        body.accept(out);
    }

    /** Hands an element to the sink. Most need nothing more, so this is small enough for the JIT to put in the body. */
    @Suspends
    @Frameless
    public void deliver(T element) {
        Puller<T> direct = puller;
        if (Strand.current() == direct) {
            direct.add(element);
            return;
        }
        Rest rest = push(element, Strand.current());
        if (rest == null) {
            proceed();
        } else if (rest instanceof Stop given) {
            stopWith(given);
        } else {
            finish(rest, element);
        }
    }

    /** Begins a push. The emitter stays closed until that is finished. */
    private @Nullable Rest push(T element, Strand strand) {
        Headroom.toAcquire();
        if (strand != job || !open || interrupted || refusal != null) {
            requireUsable(Job.of(strand));
        }
        open = false;
        if (job.context != consumerContext || job.region != consumerRegion) {
            return AS_CONSUMER;
        }
        try {
            Rest rest = sink.push(element, strand);
            open = rest == null;
            return rest;
        } catch (Throwable thrown) {
            throw failed(thrown);
        }
    }

    @Suspends
    private void finish(Rest rest, T element) {
        Stop given;
        try {
            given = rest == AS_CONSUMER ? deliverAsConsumer(element) : Rest.finish(rest);
        } catch (Throwable thrown) {
            throw failed(thrown);
        }
        if (given == null) {
            open = true;
            proceed();
        } else {
            stopWith(given);
        }
    }

    /** Cancellation is checked after the push, so that an element which the body has taken from somewhere is not lost. */
    @Suspends
    @Frameless
    private void proceed() {
        job.check();
        if (--leftInBurst == 0) {
            if (driver == null) {
                driver = new Driver<>(sink, job);
            }
            leftInBurst = Driver.burstLength(job);
            sink = driver.sinkFor(leftInBurst);
            driver.endBurst();
        }
    }

    @Suspends
    @Frameless
    private void stopWith(Stop given) {
        stop = given;
        interrupted = true;
        open = true;
        if (!entering || job.keepsThread(Strand.current())) {
            throw cancelBody();
        }
        suspendedToStop = true;
        job.park(Pause.UNWIND);
    }

    /** Returns what unwinds it. */
    private Cancelled cancelBody() {
        if (own != null) {
            Cancellation.cancel(own);
        }
        return new Cancelled();
    }

    /** Ends a push that has thrown. */
    private RuntimeException failed(Throwable thrown) {
        open = true;
        if (thrown instanceof Cancelled) {
            interrupted = true;
        } else {
            refusal = thrown;
        }
        throw Strand.<RuntimeException>rethrow(thrown);
    }

    private void requireUsable(Job caller) {
        if (caller != job) {
            throw new IllegalStateException("Only the task that runs a source's body may yield. From other tasks and"
                    + " threads, send to a Channel that the body reads; or use Source.merge or Source.fromCallback");
        }
        if (!open) {
            throw new IllegalStateException("This source's body has returned, or is yielding already");
        }
        if (refusal != null) {
            throw Strand.<RuntimeException>rethrow(refusal);
        }
        if (isUnwanted()) {
            throw new Cancelled();
        }
    }

    private boolean isUnwanted() {
        return interrupted && Cancellation.isComingFor(job, consumerRegion);
    }

    /**
     * Calls the sink with the consumer's own dispatcher, coroutine-locals and cancellation. The body may be inside
     * {@code Weft.on}, {@code CoroutineLocal.with} or {@code Weft.shield}, none of which the consumer should notice.
     * The shield must be lifted, or a sink that waits for a consumer which has gone could never be cancelled.
     */
    @Suspends
    private @Nullable Stop deliverAsConsumer(T element) throws Throwable {
        Context bodyContext = job.context;
        Region bodyRegion = job.region;
        Region shield = outermostShield();
        if (shield != null) {
            shield.exit(job);
        }
        try {
            moveTo(consumerContext);
            return Sinks.deliver(sink, element);
        } finally {
            if (shield != null) {
                shield.enter(job);
                job.region = bodyRegion;
            }
            moveTo(bodyContext);
        }
    }

    private @Nullable Region outermostShield() {
        Region found = null;
        for (Region each = job.region; each != null && each != consumerRegion; each = each.outer) {
            if (each.shields) {
                found = each;
            }
        }
        return found;
    }

    @Suspends
    private void moveTo(Context next) {
        Context previous = job.context;
        job.context = next;
        if (next.bindings() != previous.bindings()) {
            ThreadState.current().switchTo(next.bindings());
        }
        if (next.executor() != previous.executor()) {
            job.park(Pause.RETURN);
        }
    }

    /** Ends the run, once the body has returned or thrown. */
    private @Nullable Stop close(@Nullable Throwable thrown) throws Throwable {
        open = false;
        Throwable real = Failures.absorb(thrown);
        if (refusal != null) {
            throw real == null || real.getCause() == refusal ? refusal : Failures.merge(refusal, real);
        }
        if (stop != null) {
            if (real != null) {
                throw real;
            }
            return stop;
        }
        if (thrown != null) {
            throw thrown;
        }
        if (isUnwanted()) {
            throw new Cancelled();
        }
        return null;
    }
}
