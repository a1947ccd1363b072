package dev.weft;

import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Holds a user's body to the rules of {@link Producer}, for one run. Only the body's job gets past the first check. */
@Direct
final class Outlet<T extends @Nullable Object> {
    private final SuspendingConsumer<? super T, ?> sink;
    private final Job job;
    private final Executor home;
    private final @Nullable Region consumerRegion;

    private boolean open = true;

    /** Whether the sink was cancelled: for good, or only by a timeout that the body put around its yield. */
    private boolean interrupted;

    /** What else the sink threw. A body can catch that, but cannot take it back. */
    private @Nullable Throwable refusal;

    Outlet(SuspendingConsumer<? super T, ?> sink, Job job) {
        this.sink = sink;
        this.job = job;
        this.home = job.context.executor();
        this.consumerRegion = job.region;
    }

    @Suspends
    void deliver(T element) {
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
            if (job.context.executor() == home) {
                sink.accept(element);
            } else {
                deliverAtHome(element);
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

    /** The body is inside {@link Weft#on}, which the consumer should not notice. */
    @Suspends
    private void deliverAtHome(T element) throws Throwable {
        Context away = job.context;
        job.context = away.onResolved(home);
        try {
            job.park(Pause.RETURN);
            sink.accept(element);
        } finally {
            job.context = away;
            job.park(Pause.RETURN);
        }
    }

    /** The body returned. */
    void close() {
        open = false;
        requireWanted();
    }

    /** The body threw. Returns what the run fails with. */
    Throwable close(Throwable thrown) {
        open = false;
        if (refusal == null || refusal == thrown) {
            return thrown;
        }
        Throwable other = Failures.absorb(thrown);
        return other == null || other.getCause() == refusal ? refusal : Failures.merge(refusal, other);
    }
}
