package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.pool.SharedPools;
import dev.weft.runtime.PlainStrand;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The job of one call from plain code. It waits by parking its thread, and an interrupt cancels it. Plain calls that are
 * made from inside one of its regions share it, so that a timeout or scope reaches their waits too.
 */
public final class ThreadJob extends Job implements PlainStrand.Guest {
    /** A hand-off from another core often comes sooner than a thread could park and wake. */
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 128 : 0;

    private final Thread thread = Thread.currentThread();
    private final ThreadState threadState;

    /** The job of the plain call that this one was made under. */
    private final @Nullable ThreadJob enclosing;

    private volatile boolean woken;

    /** How many plain calls share it. */
    private int calls;

    private ThreadJob(ThreadState threadState) {
        super(Context.ofThread(SharedPools.cpu()), STARTED);
        this.threadState = threadState;
        this.enclosing = threadState.plainJob;
    }

    static ThreadJob of(PlainStrand strand) {
        if (!(strand.guest instanceof ThreadJob job)) {
            ThreadState state = ThreadState.current();
            if (state.isNonBlocking()) {
                throw new IllegalStateException("Cannot wait under " + PlainStrand.caller()
                        + ": it is a plain frame, so it would block the thread \""
                        + Thread.currentThread().getName()
                        + "\", which runs tasks. Mark that method @Suspends and build it with weft-compiler, or call it"
                        + " inside Weft.blocking; across a proxy, return a future from Weft.future");
            }
            strand.guest = forNewCall(state);
            return of(strand);
        }
        job.noticeInterrupt();
        return job;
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
    private void noticeInterrupt() {
        if (thread.isInterrupted() && !has(CANCELLED)) {
            Cancellation.cancel(this);
        }
    }

    @Override
    protected Object start() {
        throw new AssertionError("A thread's job is never driven");
    }

    @Nullable
    Object block(Wait<?> wait) {
        if (!(wait instanceof Pause)) {
            wait.register(this);
            if (!settle()) {
                awaitWake(wait);
            }
        }
        collect();
        return takeObject();
    }

    private void awaitWake(Wait<?> wait) {
        for (int i = 0; i < SPINS && !woken; i++) {
            Thread.onSpinWait();
        }
        boolean interrupted = false;
        while (!woken) {
            if (Thread.interrupted()) {
                interrupted = true;
                Cancellation.cancel(this);
            } else {
                context.environment().park(wait);
            }
        }
        woken = false;
        if (interrupted) {
            thread.interrupt();
        }
    }

    @Override
    public void wake() {
        woken = true;
        context.environment().unpark(thread);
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
        if (!(thrown instanceof Cancelled)) {
            return thrown;
        }
        Throwable real = Failures.absorb(thrown);
        return real != null ? Failures.wrap(real) : new CancellationException("The thread was interrupted");
    }

    @Override
    public String toString() {
        return "thread \"" + thread.getName() + "\"";
    }
}
