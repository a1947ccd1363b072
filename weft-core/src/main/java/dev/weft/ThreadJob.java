package dev.weft;

import dev.weft.runtime.PlainStrand;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The job of one call from plain code. It waits by parking its thread, and an interrupt cancels it. */
final class ThreadJob extends Job implements PlainStrand.Guest {
    /** A hand-off from another core often comes sooner than a thread could park and wake. */
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 128 : 0;

    private final Thread thread = Thread.currentThread();
    private volatile boolean woken;

    private ThreadJob() {
        super(Context.ofThread(Dispatchers.cpu()), STARTED);
    }

    static ThreadJob of(PlainStrand strand) {
        if (!(strand.guest instanceof ThreadJob job)) {
            if (ThreadState.current().isNonBlocking()) {
                throw new IllegalStateException("Cannot wait under " + PlainStrand.caller()
                        + ": it is a plain frame, so it would block the thread \""
                        + Thread.currentThread().getName()
                        + "\", which runs tasks. Mark that method @Suspends and build it with weft-compiler, or call it"
                        + " inside Weft.blocking; across a proxy, return a future from Weft.future");
            }
            strand.guest = new ThreadJob();
            return of(strand);
        }
        job.noticeInterrupt();
        return job;
    }

    /** The flag is left set, or set again, so that plain code in between sees it too. */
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
    void wake() {
        woken = true;
        context.environment().unpark(thread);
    }

    @Override
    public @Nullable Throwable leave(@Nullable Throwable thrown) {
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
