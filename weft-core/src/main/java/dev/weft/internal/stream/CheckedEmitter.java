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
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * Passes what a user's source body yields to the sink, for one run, and enforces the rules of {@link Producer} on that
 * body. Any job but the body's own is refused at once, so the fields need no lock.
 */
@Direct
public final class CheckedEmitter<T extends @Nullable Object> {
    private final SuspendingConsumer<? super T, ?> sink;
    private final Job job;
    private final Context consumerContext;
    private final @Nullable Region consumerRegion;

    private boolean open = true;

    /** Whether the sink was cancelled: for good, or only by a timeout that the body put around its yield. */
    private boolean interrupted;

    /** What the sink threw, other than {@link Cancelled}. The run fails with it even if the body catches it. */
    private @Nullable Throwable refusal;

    public CheckedEmitter(SuspendingConsumer<? super T, ?> sink, Job job) {
        this.sink = sink;
        this.job = job;
        this.consumerContext = job.context;
        this.consumerRegion = job.region;
    }

    @Suspends
    public void deliver(T element) {
        if (Job.of(Strand.current()) != job) {
            throw new IllegalStateException("Only the task that runs a source's body may yield. From other tasks and"
                    + " threads, send to a Channel that the body reads; or use Source.merge");
        }
        if (!open) {
            throw new IllegalStateException("This source's body has returned, or is yielding already");
        }
        requireWanted();
        open = false;
        try {
            if (job.context == consumerContext && job.region == consumerRegion) {
                sink.accept(element);
            } else {
                deliverAsConsumer(element);
            }
        } catch (Cancelled cancelled) {
            interrupted = true;
            throw cancelled;
        } catch (Throwable thrown) {
            refusal = thrown;
            throw Strand.<RuntimeException>rethrow(thrown);
        } finally {
            open = true;
        }
        // Checked afterwards, so that an element which the body has taken from somewhere is not lost.
        job.check();
        job.<@Nullable Void>ready(null);
    }

    private void requireWanted() {
        if (refusal != null) {
            throw Strand.<RuntimeException>rethrow(refusal);
        }
        if (interrupted && Cancellation.isComingFor(job, consumerRegion)) {
            throw new Cancelled();
        }
    }

    /**
     * Calls the sink with the consumer's own dispatcher, coroutine-locals and cancellation. The body may be inside
     * {@code Weft.on}, {@code CoroutineLocal.with} or {@code Weft.shield}, none of which the consumer should notice.
     * The shield must be lifted, or a sink that waits for a consumer which has gone could never be cancelled.
     */
    @Suspends
    private void deliverAsConsumer(T element) throws Throwable {
        Context bodyContext = job.context;
        Region bodyRegion = job.region;
        Region shield = outermostShield();
        if (shield != null) {
            shield.exit(job);
        }
        try {
            moveTo(consumerContext);
            sink.accept(element);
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

    /** The body returned. */
    public void close() {
        open = false;
        requireWanted();
    }

    /** The body threw. Returns what the run fails with. */
    public Throwable close(Throwable thrown) {
        open = false;
        if (refusal == null || refusal == thrown) {
            return thrown;
        }
        Throwable other = Failures.absorb(thrown);
        return other == null || other.getCause() == refusal ? refusal : Failures.merge(refusal, other);
    }
}
