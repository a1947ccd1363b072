package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.pool.SharedPools;
import dev.weft.runtime.PlainStrand;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The job of one call from plain code that is not under a task. It waits by parking its thread, and an interrupt cancels it. Plain calls that are
 * made from inside one of its regions share it, so that a timeout or scope reaches their waits too.
 */
public final class ThreadJob extends Job implements PlainStrand.Guest {
    public final Thread thread = Thread.currentThread();
    private final ThreadState threadState;

    /** The job of the plain call that this one was made under. */
    private final @Nullable ThreadJob enclosing;

    /** How many plain calls share it. */
    private int calls;

    private ThreadJob(ThreadState threadState) {
        super(Context.of(SharedPools.cpu(), threadState.bindings()), STARTED);
        this.threadState = threadState;
        this.enclosing = threadState.plainJob;
    }

    /** Gives a plain call its job. */
    static ThreadJob join(PlainStrand strand, ThreadState state) {
        ThreadJob job = forNewCall(state);
        strand.guest = job;
        return job.noticeInterrupt();
    }

    /**
     * Returns the enclosing plain call's job if the new call is inside one of its regions, and otherwise a new job. If
     * the enclosing job is waiting, the new call comes from a callback of that wait, and so is not inside its regions.
     */
    private static ThreadJob forNewCall(ThreadState state) {
        ThreadJob job = state.plainJob;
        if (job == null
                || job.region == null
                || job.waiting != null
                || job.context.environment() != Environment.current()) {
            state.plainJob = job = new ThreadJob(state);
        }
        job.calls++;
        return job;
    }

    /** Turns an interrupt into a cancellation. The flag stays set, so that plain code between two waits sees it too. */
    ThreadJob noticeInterrupt() {
        if (thread.isInterrupted() && !has(CANCELLED)) {
            Cancellation.cancel(this);
        }
        return this;
    }

    @Override
    protected Object start() {
        throw new AssertionError("A thread's job is never driven");
    }

    @Override
    protected void continueSuspended() {
        throw new AssertionError("A thread's job never suspends");
    }

    /** What plain code sees of a wait that an interrupt ended. */
    static CancellationException interrupted() {
        return new CancellationException("The thread was interrupted");
    }

    @Override
    public @Nullable Throwable leave(@Nullable Throwable thrown) {
        if (--calls == 0) {
            threadState.plainJob = enclosing;
        }
        if (!has(CANCELLED)) {
            return thrown;
        }
        thread.interrupt();
        if (thrown == null || !(Failures.unveil(thrown) instanceof Cancelled cancelled)) {
            return thrown;
        }
        Throwable real = Failures.absorb(cancelled);
        return real != null ? Failures.wrapForScope(real) : interrupted();
    }

    @Override
    public String toString() {
        return "thread \"" + thread.getName() + "\"";
    }
}
