package dev.weft.internal.generator;

import dev.weft.Cancelled;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.runtime.Strand;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The thread of a fiber, and the values that pass between it and its resumer. Only the side whose turn it is may touch
 * the fields that are not volatile.
 *
 * <p>A live thread keeps this object reachable. So it must not refer to the generator or coroutine that owns it, or the
 * collector could never report that the owner was abandoned.
 */
public final class FiberExchange extends FiberSwitch implements Runnable {
    /** What runs on the thread. */
    public interface Body {
        @Nullable
        Object run(FiberExchange handoff, @Nullable Object first) throws Exception;
    }

    private @Nullable Object value;
    private @Nullable Throwable failure;
    private @Nullable CoroutineState transferee;

    /** What a primitive generator yielded. */
    long bits;

    private boolean ended;
    private boolean abandoned;

    /** Whether the resumer has passed the turn for the last time. Only the resumer touches it. */
    private boolean released;

    private final FiberContext context = new FiberContext();

    /** The interrupt status that the two sides share for the length of one resume. */
    private volatile boolean interrupted;

    private final long stackBytes;
    private @Nullable Body body;
    private @Nullable Thread thread;

    FiberExchange(long stackBytes, Body body) {
        this.stackBytes = stackBytes;
        this.body = body;
    }

    // The resumer's side.

    /** Runs the body until it yields or ends. Returns what it yielded or returned, or throws what it threw. */
    @Nullable
    Object resume(@Nullable Object sent, @Nullable Throwable thrown) {
        Thread unstarted = thread == null ? FiberThreads.unstarted(stackBytes, this) : null;
        if (unstarted != null) {
            thread = unstarted;
        }
        put(sent, thrown);
        context.capture();
        if (Thread.interrupted()) {
            interrupted = true;
        }
        try {
            passAndAwait(RESUMER, unstarted);
        } finally {
            if (interrupted) {
                interrupted = false;
                Thread.currentThread().interrupt();
            }
        }
        if (failure != null && failure != thrown) {
            appendResumer(failure);
        }
        return take();
    }

    @Override
    synchronized void resumerInterrupted() {
        interrupted = true;
        Objects.requireNonNull(thread).interrupt();
    }

    boolean hasEnded() {
        return ended;
    }

    @Nullable
    CoroutineState takeTransferee() {
        CoroutineState next = transferee;
        if (next != null) {
            transferee = null;
        }
        return next;
    }

    /** Lets go of a body that will never start. */
    void dropBody() {
        body = null;
    }

    /** Lets the body unwind with nobody waiting for it. There must be no further resume. */
    void abandon() {
        if (!released && !ended && thread != null && thread.isAlive()) {
            abandoned = true;
            put(null, new Cancelled());
            pass(RESUMER);
            released = true;
        }
    }

    /** Continues a trace from the bottom of the fiber's stack with the resumer's, as if they were one. */
    private static void appendResumer(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        for (int i = 0; i < trace.length; i++) {
            if (trace[i].getClassName().equals(FiberExchange.class.getName())
                    && trace[i].getMethodName().equals("run")) {
                Stream<StackTraceElement> resumer =
                        Arrays.stream(new Throwable().getStackTrace()).skip(1);
                thrown.setStackTrace(
                        Stream.concat(Arrays.stream(trace, 0, i), resumer).toArray(StackTraceElement[]::new));
                return;
            }
        }
    }

    // The fiber's side.

    @Override
    public void run() {
        try {
            wake();
            put(takeBody().run(this, take()), null);
        } catch (Throwable thrown) {
            put(null, thrown);
        }
        ended = true;
        if (!abandoned) {
            shareInterrupt();
            pass(FIBER);
            return;
        }
        Throwable left = Failures.absorb(failure);
        if (left != null) {
            Uncaught.report(left);
        }
    }

    private Body takeBody() {
        Body taken = Objects.requireNonNull(body);
        body = null;
        return taken;
    }

    public @Nullable Object suspend(@Nullable Object yielded, @Nullable CoroutineState next) {
        requireOwnThread();
        if (abandoned) {
            throw new IllegalStateException("Cannot yield while being closed");
        }
        shareInterrupt();
        put(yielded, null);
        transferee = next;
        try {
            passAndAwait(FIBER, null);
        } catch (StackOverflowError beforeThePass) {
            transferee = null;
            throw beforeThePass;
        }
        wake();
        return take();
    }

    public void yieldBits(long yielded) {
        requireOwnThread();
        bits = yielded;
        suspend(null, null);
    }

    private void requireOwnThread() {
        if (Thread.currentThread() != thread) {
            throw new IllegalStateException("Cannot yield for a generator or coroutine from outside its own body: the"
                    + " thread \"" + Thread.currentThread().getName() + "\" is not that of this fiber");
        }
    }

    private void shareInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            interrupted = true;
        }
    }

    /** Takes on the resumer's context, and its interrupt status in place of any that was meant for an earlier turn. */
    private void wake() {
        context.apply();
        Thread.interrupted();
        if (interrupted) {
            // Waits for resumerInterrupted to finish, or its interrupt could arrive after this one was handled.
            synchronized (this) {
                Thread.currentThread().interrupt();
            }
        }
    }

    // Either side.

    private void put(@Nullable Object sent, @Nullable Throwable thrown) {
        value = sent;
        failure = thrown;
    }

    private @Nullable Object take() {
        Object taken = value;
        Throwable thrown = failure;
        put(null, null);
        if (thrown != null) {
            throw Strand.<RuntimeException>rethrow(thrown);
        }
        return taken;
    }
}
