package dev.weft;

import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Parking;
import dev.weft.internal.task.PromiseJob;
import dev.weft.internal.util.Bodies;
import org.jspecify.annotations.Nullable;

/**
 * The base of a coroutine type of your own, after the promise of C++20. The subclass decides when the body starts, what
 * its result or failure does, and which coroutine runs next.
 *
 * <pre>{@code
 * class Eager extends Promise<String> {
 *     Eager(SuspendingSupplier<String, ?> body) {
 *         super(body);
 *         handle().resume();
 *     }
 *
 *     protected void onResult(String result) {
 *         System.out.println(result);
 *     }
 *
 *     protected void onFailure(Throwable failure) {
 *         failure.printStackTrace();
 *     }
 * }
 * new Eager(() -> "done");
 * }</pre>
 *
 * <p>The body starts when {@link #handle} is resumed: do that at once for an eager type, and later for a lazy one. It
 * runs on the thread that resumed it, and after an {@link Awaitable} of your own, on the one that resumes that wait's
 * handle; it keeps that thread until it has to wait, as a plain call would. After any other wait, such as a sleep, a lock's
 * or a channel's, and after a timeout, it goes on in {@link Dispatchers#cpu()}, where it gives way to others as a task does.
 * It belongs to no scope, and inherits the {@link CoroutineLocal}s of the code that made it.
 *
 * <p>At the end, one of {@link #onResult} and {@link #onFailure} is called, and then {@link #onEnd}. What they throw goes
 * to the thread's uncaught-exception handler.
 *
 * @param <R> the result of the body
 */
public abstract class Promise<R extends @Nullable Object> {
    private final PromiseJob<R> job;

    /** None of the body runs yet. */
    @SuppressWarnings("this-escape")
    protected Promise(SuspendingSupplier<? extends R, ?> body) {
        job = new PromiseJob<>(new Hooks(), Bodies.requireWoven(body));
    }

    /** The handle that starts the body. Like any other, it works once. */
    protected final Handle handle() {
        return job.starter;
    }

    /**
     * Cancels the body as {@link Task#cancel} would, from any thread. One that has not started never does. If it is
     * suspended on an {@link Awaitable} of your own that withdraws, it unwinds before this returns.
     */
    protected final void cancelBody() {
        Cancellation.cancel(job);
    }

    /** Whether {@link #onResult} or {@link #onFailure} has returned. If so, what it wrote is visible. */
    protected final boolean hasEnded() {
        return job.has(Parking.DONE);
    }

    /** The body returned. */
    protected abstract void onResult(R result);

    /**
     * The body threw this, checked or not. If it was cut short by {@link #cancelBody}, this is a {@link
     * java.util.concurrent.CancellationException}.
     */
    protected abstract void onFailure(Throwable failure);

    /** Returns the handle to resume in this coroutine's place, in constant stack, or null to return to its resumer. */
    protected @Nullable Handle onEnd() {
        return null;
    }

    private final class Hooks implements PromiseJob.Hooks<R> {
        @Override
        public void onResult(R result) {
            Promise.this.onResult(result);
        }

        @Override
        public void onFailure(Throwable failure) {
            Promise.this.onFailure(failure);
        }

        @Override
        public @Nullable Handle onEnd() {
            return Promise.this.onEnd();
        }

        @Override
        public String toString() {
            return "the coroutine of " + Promise.this.getClass().getName();
        }
    }
}
