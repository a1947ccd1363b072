package dev.weft.internal.wait;

import dev.weft.BlockingSupplier;
import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.InPlaceWait;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.SharedPools;
import dev.weft.runtime.Strand;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileLockInterruptionException;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A wait for plain code, which runs on a thread of {@code io()}, or in place if the job keeps its thread. Cancelling the
 * wait interrupts that thread, and waits for the code to end.
 */
public final class BlockingWait<T extends @Nullable Object> extends InPlaceWait<T> implements Runnable {
    private static final int MAX_CAUSES = 8;

    private final Job job;
    private final Context context;
    private final BlockingSupplier<T, ?> body;

    // Under this object's monitor, so that an interrupt cannot reach the thread's next task.
    private @Nullable Thread thread;
    private boolean cancelled;
    private boolean stillInterrupted;

    private @Nullable T value;
    private @Nullable Throwable failure;

    public BlockingWait(Job job, BlockingSupplier<T, ?> body) {
        this.job = job;
        this.context = job.context.on(SharedPools.io());
        this.body = body;
    }

    @Override
    public void register(Job waiter) {
        ThreadState.current().withdraw();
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
        ThreadState state = ThreadState.current();
        Bindings outer = state.bindings();
        TaskThreadLocals outerThreadLocals = state.threadLocals();
        state.switchTo(context.bindings(), job.threadLocals());
        state.lender = job;
        runBody();
        state.lender = null;
        state.switchTo(outer, outerThreadLocals);
        job.resume();
    }

    /**
     * The thread is the caller's own, so an interrupt that is not this wait's doing is the caller's too. A task has its
     * flag again afterwards. A plain thread's call is cancelled, as it would be in any other wait.
     */
    @Override
    protected void runInPlace() {
        boolean interrupted = Thread.interrupted();
        if (runBody()) {
            interrupted = true;
            if (job instanceof ThreadJob) {
                Cancellation.cancel(job);
            }
        }
        job.resume();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns true if somebody else interrupted the thread meanwhile. It leaves the flag clear. */
    private boolean runBody() {
        enter();
        try {
            value = AsyncTraces.runForWaiter(body);
        } catch (Throwable thrown) {
            failure = thrown;
        }
        return leave();
    }

    private synchronized void enter() {
        thread = Thread.currentThread();
        if (cancelled) {
            thread.interrupt();
        }
    }

    private synchronized boolean leave() {
        thread = null;
        stillInterrupted = Thread.interrupted();
        return !cancelled && (stillInterrupted || failure instanceof InterruptedException);
    }

    /** What the waiter sees of an exception from the code. */
    private synchronized Throwable translate(Throwable thrown) {
        if (cancelled && isFromInterrupt(thrown, stillInterrupted)) {
            Cancelled unwinding = new Cancelled();
            Arrays.stream(thrown.getSuppressed()).forEach(unwinding::addSuppressed);
            return unwinding;
        }
        return thrown instanceof InterruptedException ? new CompletionException(thrown) : thrown;
    }

    /** Interrupted I/O leaves the flag set, and throws one of several exceptions; libraries wrap them all. */
    private static boolean isFromInterrupt(Throwable thrown, boolean stillInterrupted) {
        Throwable each = thrown;
        for (int i = 0; each != null && i < MAX_CAUSES; i++, each = each.getCause()) {
            if (each instanceof InterruptedException
                    || each instanceof InterruptedIOException
                    || each instanceof CancellationException
                    || each instanceof ClosedByInterruptException
                    || each instanceof FileLockInterruptionException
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
            throw Strand.<RuntimeException>rethrow(translate(failure));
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
