package dev.weft.internal.wait;

import dev.weft.BlockingSupplier;
import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Bindings;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.job.Wait;
import dev.weft.internal.pool.SharedPools;
import dev.weft.runtime.Strand;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A wait for plain code on a thread of {@code io()}. Cancelling it interrupts that thread, and waits for the code to end. */
public final class BlockingWait<T extends @Nullable Object> extends Wait<T> implements Runnable {
    private static final int MAX_CAUSES = 8;

    private final Job job;
    private final Context context;
    private final BlockingSupplier<T, ?> body;

    // Under this object's monitor, so that an interrupt cannot reach the thread's next task.
    private @Nullable Thread thread;
    private boolean cancelled;

    private @Nullable T value;
    private @Nullable Throwable failure;

    public BlockingWait(Job job, BlockingSupplier<T, ?> body) {
        this.job = job;
        this.context = job.context.on(SharedPools.io());
        this.body = body;
    }

    @Override
    public void register(Job waiter) {
        try {
            context.executor().execute(this);
        } catch (Throwable noThread) {
            failure = noThread;
            job.resume();
        }
    }

    /** Like a task, the body runs even if it was cancelled first, so that it can release what it was given. */
    @Override
    public void run() {
        enter();
        ThreadState state = ThreadState.current();
        Bindings outer = state.switchTo(context.bindings());
        try {
            value = AsyncTraces.runForWaiter(body);
        } catch (Throwable thrown) {
            failure = thrown;
        }
        state.switchTo(outer);
        leave();
        job.resume();
    }

    private synchronized void enter() {
        thread = Thread.currentThread();
        if (cancelled) {
            thread.interrupt();
        }
    }

    private synchronized void leave() {
        thread = null;
        boolean stillInterrupted = Thread.interrupted();
        Throwable thrown = failure;
        if (thrown != null && cancelled && isFromInterrupt(thrown, stillInterrupted)) {
            failure = new Cancelled();
            for (Throwable suppressed : thrown.getSuppressed()) {
                failure.addSuppressed(suppressed);
            }
        } else if (thrown instanceof InterruptedException) {
            failure = new CompletionException(thrown);
        }
    }

    /** Interrupted I/O leaves the flag set, and throws one of several exceptions; libraries wrap them all. */
    private static boolean isFromInterrupt(Throwable thrown, boolean stillInterrupted) {
        Throwable each = thrown;
        for (int i = 0; each != null && i < MAX_CAUSES; i++, each = each.getCause()) {
            if (each instanceof InterruptedException
                    || each instanceof InterruptedIOException
                    || each instanceof CancellationException
                    || each instanceof ClosedByInterruptException
                    || (stillInterrupted && each instanceof SocketException)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public synchronized boolean withdraw() {
        cancelled = true;
        if (thread != null) {
            context.environment().interrupt(thread);
        }
        return false;
    }

    @Override
    @SuppressWarnings("NullAway")
    protected T result() {
        if (failure != null) {
            throw Strand.<RuntimeException>rethrow(failure);
        }
        return value;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.INSIDE;
    }

    @Override
    public String toString() {
        return "blocking code";
    }
}
