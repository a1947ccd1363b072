package dev.weft.internal.task;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.SuspendingSupplier;
import dev.weft.internal.env.PromiseWatcher;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Context;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.job.Wait;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.Rejectable;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.Submissions;
import dev.weft.internal.wait.AwaitableWait;
import dev.weft.runtime.Root;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The coroutine of a {@code Promise}. A handle resumes it on the caller's own thread, in a loop that goes on with
 * whichever coroutine it transfers to. Weft's own waits resume it on its dispatcher instead, since they end on threads,
 * such as the timer's, that must not run a user's code.
 *
 * <p>Only a job that its dispatcher is running gives way to others. Under a handle, the caller may count on it to go on
 * until it really waits.
 */
public final class PromiseJob<R extends @Nullable Object> extends Job implements Rejectable {
    /** The methods of the {@code Promise} that are called when the body ends. Its {@code toString} names the coroutine. */
    public interface Hooks<R extends @Nullable Object> {
        void onResult(R result);

        void onFailure(Throwable failure);

        @Nullable
        Handle onEnd();
    }

    /** What a job that has not started is parked on. */
    private static final class Start implements Awaitable<@Nullable Void> {
        static final Start INSTANCE = new Start();

        @Override
        public boolean isReady() {
            return false;
        }

        @Override
        public void onSuspend(Handle handle) {}

        @Override
        public @Nullable Void onResume() {
            return null;
        }

        @Override
        public boolean onCancel() {
            return true;
        }
    }

    /** How many jobs may transfer to one another in one turn of a dispatcher. */
    private static final int MAX_TRANSFERS = 128;

    /** The job that this thread is handing to an executor. If that runs it in place, giving way would only nest. */
    private static final ThreadLocal<@Nullable PromiseJob<?>> DISPATCHING = new ThreadLocal<>();

    public final Handle starter;
    private final Hooks<R> promise;

    /** Under {@code Weft.on}, the context names another dispatcher, and every wait ends there. */
    private final Executor home;

    /** Null once it has started. */
    private @Nullable SuspendingSupplier<? extends R, ?> body;

    private boolean resumesInline = true;
    private boolean onDispatcher;

    public PromiseJob(Hooks<R> promise, SuspendingSupplier<? extends R, ?> body) {
        super(Context.ofThread(SharedPools.cpu()), STARTED);
        setThreadLocals(ThreadState.current().threadLocalsForChild());
        this.promise = promise;
        this.body = body;
        this.home = context.executor();
        AwaitableWait<@Nullable Void> start = new AwaitableWait<>(this, Start.INSTANCE);
        this.starter = start;
        beginWait(start);
        settle();
    }

    @Root
    @Override
    protected @Nullable Object start() throws Throwable {
        SuspendingSupplier<? extends R, ?> taken = Objects.requireNonNull(body);
        body = null;
        takeVoid();
        return taken.get();
    }

    @Override
    protected void continueSuspended() {
        // A wait that was withdrawn, and not by cancelBody, was ended by a timeout or a scope.
        if (resumesInline && (waiting != null || has(CANCELLED))) {
            runChain(null);
        } else {
            dispatch();
        }
    }

    private void dispatch() {
        DISPATCHING.set(this);
        try {
            Submissions.execute(context.executor(), this);
        } catch (Throwable refusal) {
            reject(refusal);
        } finally {
            DISPATCHING.set(null);
        }
    }

    @Override
    protected boolean canGiveWay() {
        return onDispatcher;
    }

    @Override
    public void reject(Throwable reason) {
        recoverFromRejection(reason, false);
        context.executor().execute(this);
    }

    @Override
    public void run() {
        runChain(DISPATCHING.get() == this ? null : context.executor());
    }

    /** Runs this job and those that it transfers to. The dispatcher is the one whose turn this is, if any. */
    private void runChain(@Nullable Executor dispatcher) {
        int transfers = 0;
        ThreadState thread = ThreadState.current();
        Job outerJob = thread.running;
        Bindings outer = thread.bindings();
        TaskThreadLocals outerThreadLocals = thread.threadLocals();
        if (dispatcher != null) {
            thread.enterTurn(dispatcher);
        }
        try {
            for (PromiseJob<?> job = this; job != null; job = claim(job.takeTurn(thread))) {
                job.onDispatcher = job.context.executor() == dispatcher;
                if (job.onDispatcher && transfers++ == MAX_TRANSFERS) {
                    job.dispatch();
                    return;
                }
            }
        } finally {
            thread.switchTo(outer, outerThreadLocals);
            thread.running = outerJob;
            if (dispatcher != null) {
                thread.leaveTurn();
            }
        }
    }

    /** Resumes a handle; but if that would run a promise's job on this thread, returns the job for the caller to run. */
    private static @Nullable PromiseJob<?> claim(@Nullable Handle next) {
        if (!(next instanceof AwaitableWait<?> wait)) {
            if (next != null) {
                Uncaught.run(next::resume);
            }
            return null;
        }
        Job job = wait.take();
        if (job != null && job.resumeHere()) {
            if (job instanceof PromiseJob<?> owned && owned.resumesInline && owned.keptThread() == null) {
                return owned;
            }
            job.wake();
        }
        return null;
    }

    /** Runs until the job parks, gives way or ends. Returns the handle that it named to run next. */
    private @Nullable Handle takeTurn(ThreadState thread) {
        refill();
        while (true) {
            thread.install(this);
            collect();
            thread.running = this;
            boolean ended = body != null ? begin() : proceed();
            thread.running = null;
            if (ended) {
                return end();
            }
            Wait<?> wait = waiting;
            if (wait == Pause.UNWIND) {
                continue;
            }
            if (wait == null && !onDispatcher) {
                refill();
                continue;
            }
            if (wait == null || wait instanceof Pause) {
                thread.withdraw();
                dispatch();
                return null;
            }
            Handle next = register(wait);
            thread.withdraw();
            if (!settle()) {
                return next;
            }
            if (onDispatcher && isSpent()) {
                dispatch();
                return next;
            }
            if (next != null) {
                Uncaught.run(next::resume);
            }
        }
    }

    /** Returns the handle that the wait transfers to, if any. */
    private @Nullable Handle register(Wait<?> wait) {
        Handle next = null;
        if (wait instanceof AwaitableWait<?> awaited) {
            resumesInline = context.executor() == home && !awaited.isBuiltIn();
            next = awaited.suspend();
        } else {
            resumesInline = false;
            wait.register(this);
        }
        announce(wait);
        return next;
    }

    private void announce(@Nullable Wait<?> wait) {
        if (context.environment() instanceof PromiseWatcher watcher) {
            watcher.waits(this, wait);
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    private @Nullable Handle end() {
        Throwable thrown = failure == null ? null : Failures.unveil(failure);
        forgetLocks();
        Throwable rejection = rejection();
        Throwable real =
                rejection == null ? Failures.absorb(thrown) : Failures.merge(Failures.absorb(thrown), rejection);
        Throwable leftOpen = Bindings.finish(context.bindings(), thrown != null);
        if (leftOpen != null) {
            real = Failures.merge(real, leftOpen);
        }
        failure = null;
        R result = (R) takeObject();
        try {
            if (thrown == null && real == null) {
                promise.onResult(result);
            } else {
                promise.onFailure(real != null ? real : new CancellationException("The coroutine was cancelled"));
            }
        } catch (Throwable fromHook) {
            Uncaught.report(fromHook);
        }
        set(DONE);
        try {
            return promise.onEnd();
        } catch (Throwable fromHook) {
            Uncaught.report(fromHook);
            return null;
        } finally {
            announce(null);
        }
    }

    @Override
    public String toString() {
        return promise.toString();
    }
}
