package dev.weft;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.FollowingClock;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.Preemption;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.monitor.DumpCollector;
import dev.weft.internal.monitor.Monitoring;
import dev.weft.internal.task.ClassInitialisers;
import dev.weft.internal.task.DispatcherSwitch;
import dev.weft.internal.task.Futures;
import dev.weft.internal.task.Regions;
import dev.weft.internal.task.TaskFuture;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Durations;
import dev.weft.internal.wait.AwaitableWait;
import dev.weft.internal.wait.BlockingWait;
import dev.weft.internal.wait.CallbackWait;
import dev.weft.internal.wait.FutureWait;
import dev.weft.internal.wait.Sleep;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.time.Clock;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The ways into coroutines from plain code, and the basic operations inside them. Start with {@link #run} or {@link
 * #call}, which block a plain thread while coroutines run; inside those, use {@link #scope} to start tasks.
 *
 * <pre>{@code
 * int total = Weft.call(scope -> {
 *     Task<Integer> slow = scope.async(() -> {
 *         Weft.sleep(Duration.ofMillis(10));
 *         return 40;
 *     });
 *     return 2 + Weft.timeout(Duration.ofSeconds(1), () -> slow.await());
 * });
 * }</pre>
 *
 * <p>Once a coroutine is cancelled, each operation that may wait throws {@link Cancelled} before it has any effect. A
 * body's own checked exception passes through as it is. A failure that comes from another coroutine or a future is thrown
 * as it is if unchecked, and in a {@link CompletionException} if checked.
 */
@Direct
public final class Weft {
    static {
        Monitoring.install();
    }

    private Weft() {}

    // From plain code

    /**
     * Runs a {@link #scope} on {@link Dispatchers#cpu()}, and blocks until it has ended. An interrupt cancels it; once it has
     * unwound, this throws {@link CancellationException} with the interrupt flag set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    public static <E extends Throwable> void run(SuspendingConsumer<Scope, E> body) throws E {
        run(Dispatchers.cpu(), body);
    }

    /**
     * Runs a {@link #scope} on the given dispatcher, and blocks until it has ended. An interrupt cancels it; once it
     * has unwound, this throws {@link CancellationException} with the interrupt flag set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    @Blocking
    public static <E extends Throwable> void run(Executor executor, SuspendingConsumer<Scope, E> body) throws E {
        Bodies.requireWoven(body);
        requireBlockable("run", "Weft.scope");
        ClassInitialisers.requireRunnable(executor, body);
        DispatcherSwitch.asTask(executor, () -> Regions.<@Nullable Void>scope(Scope.OF_STATE, null, body, false));
    }

    /**
     * Runs the body with a new scope on {@link Dispatchers#cpu()}, blocks until that scope has ended, and returns the
     * body's result. An interrupt cancels it; once it has unwound, this throws {@link CancellationException} with the
     * interrupt flag set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    public static <T extends @Nullable Object, E extends Throwable> T call(SuspendingFunction<Scope, T, E> body)
            throws E {
        return call(Dispatchers.cpu(), body);
    }

    /**
     * Runs the body with a new scope on the given dispatcher, blocks until that scope has ended, and returns the body's
     * result. An interrupt cancels it; once it has unwound, this throws {@link CancellationException} with the
     * interrupt flag set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    public static <T extends @Nullable Object, E extends Throwable> T call(
            Executor executor, SuspendingFunction<Scope, T, E> body) throws E {
        Bodies.requireWoven(body);
        ClassInitialisers.requireRunnable(executor, body);
        return call(executor, () -> Regions.<T>scope(Scope.OF_STATE, null, body, true));
    }

    /**
     * Runs a body that starts no tasks on {@link Dispatchers#cpu()}, blocks until it has ended, and returns its result.
     * An interrupt cancels it; once it has unwound, this throws {@link CancellationException} with the interrupt flag
     * set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    public static <T extends @Nullable Object, E extends Throwable> T call(SuspendingSupplier<T, E> body) throws E {
        return call(Dispatchers.cpu(), body);
    }

    /**
     * Runs a body that starts no tasks on the given dispatcher, blocks until it has ended, and returns its result. An
     * interrupt cancels it; once it has unwound, this throws {@link CancellationException} with the interrupt flag set.
     *
     * @throws IllegalStateException on a thread that must not block, which {@link Blocking} describes
     */
    @Blocking
    public static <T extends @Nullable Object, E extends Throwable> T call(
            Executor executor, SuspendingSupplier<T, E> body) throws E {
        Bodies.requireWoven(body);
        requireBlockable("call", "Weft.scoped");
        ClassInitialisers.requireRunnable(executor, body);
        return DispatcherSwitch.asTask(executor, body);
    }

    private static void requireBlockable(String method, String alternative) {
        if (ThreadState.current().isNonBlocking()) {
            throw new IllegalStateException("Weft." + method + " would block the thread \""
                    + Thread.currentThread().getName() + "\", which must not block. In a coroutine, use " + alternative
                    + ", or wrap the call that leads here in Weft.on(Dispatchers.cpu(), …). Plain code that has no"
                    + " coroutine around it can start one with Scope.launch, and not wait for it");
        }
    }

    /**
     * Starts a body on {@link Dispatchers#cpu()}, outside any scope. Cancelling or completing the future cancels the body;
     * if it then fails, the exception goes to the thread's uncaught-exception handler.
     */
    public static <T extends @Nullable Object> CompletableFuture<T> future(SuspendingSupplier<T, ?> body) {
        return future(Dispatchers.cpu(), body);
    }

    /**
     * Starts a body on the given dispatcher, outside any scope. Cancelling or completing the future cancels the body;
     * if it then fails, the exception goes to the thread's uncaught-exception handler.
     */
    public static <T extends @Nullable Object> CompletableFuture<T> future(
            Executor executor, SuspendingSupplier<T, ?> body) {
        return Futures.<T>start(executor, body, true);
    }

    /**
     * Starts a body with no result on {@link Dispatchers#cpu()}, outside any scope. Cancelling or completing the future
     * cancels the body; if it then fails, the exception goes to the thread's uncaught-exception handler.
     */
    public static CompletableFuture<@Nullable Void> future(SuspendingRunnable<?> body) {
        return future(Dispatchers.cpu(), body);
    }

    /**
     * Starts a body with no result on the given dispatcher, outside any scope. Cancelling or completing the future
     * cancels the body; if it then fails, the exception goes to the thread's uncaught-exception handler.
     */
    public static CompletableFuture<@Nullable Void> future(Executor executor, SuspendingRunnable<?> body) {
        return Futures.<@Nullable Void>start(executor, body, false);
    }

    /**
     * Describes every scope and task, without stopping any. Called inside a simulation, it describes only that
     * simulation's.
     */
    public static Dump dump() {
        return new Dump(DumpCollector.take(Environment.current()));
    }

    /** The time in UTC. Each reading is from the simulation that the caller is in, if any, so a constant may hold it. */
    public static Clock clock() {
        return FollowingClock.UTC;
    }

    /** As {@link System#nanoTime}, but it follows a simulation that the caller is in. Only differences mean anything. */
    public static long nanoTime() {
        return Environment.current().nanoTime();
    }

    // Waiting

    /** Waits for an awaitable. Cancellation ends the wait if {@link Awaitable#onCancel} agrees. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> T await(Awaitable<T> awaitable) {
        return AwaitableWait.await(Objects.requireNonNull(awaitable, "awaitable"));
    }

    /** Waits for a future. Cancellation ends the wait and leaves the future alone, since others may share it. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> T await(CompletionStage<T> future) {
        Objects.requireNonNull(future, "future");
        Job job = Job.checkpoint(Strand.current());
        // Subclasses need not support these methods.
        if ((future.getClass() == CompletableFuture.class || future instanceof TaskFuture)
                && future instanceof CompletableFuture<T> plain
                && plain.isDone()
                && !plain.isCompletedExceptionally()) {
            return job.ready(plain.join());
        }
        return job.park(new FutureWait<>(job, future, null));
    }

    /**
     * Waits for a future. A checked failure of the given type is thrown as it is, and any other checked one in a {@link
     * java.util.concurrent.CompletionException}. Cancellation ends the wait and leaves the future alone, since others
     * may share it.
     */
    @Suspends
    public static <T extends @Nullable Object, X extends Exception> T await(CompletionStage<T> future, Class<X> checked)
            throws X {
        Objects.requireNonNull(checked, "checked");
        try {
            return await(future);
        } catch (CompletionException wrapped) {
            throw Failures.unwrap(wrapped, checked);
        }
    }

    /**
     * Waits for a future that nobody else needs. Cancellation cancels it too; if it has a result by then, that is
     * returned.
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> T awaitOwned(CompletionStage<T> future) {
        CompletableFuture<T> owned = Objects.requireNonNull(future, "future").toCompletableFuture();
        Job job = Job.of(Strand.current());
        job.requireFreeToWait();
        return job.park(new FutureWait<>(job, owned, owned));
    }

    /**
     * Waits for a future that nobody else needs. A checked failure of the given type is thrown as it is, and any other
     * checked one in a {@link java.util.concurrent.CompletionException}. Cancellation cancels the future too; if it has
     * a result by then, that is returned.
     */
    @Suspends
    public static <T extends @Nullable Object, X extends Exception> T awaitOwned(
            CompletionStage<T> future, Class<X> checked) throws X {
        Objects.requireNonNull(checked, "checked");
        try {
            return awaitOwned(future);
        } catch (CompletionException wrapped) {
            throw Failures.unwrap(wrapped, checked);
        }
    }

    /** Starts an operation and waits for its callback. Cancellation ends the wait, and runs {@link Callback#onCancel}. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T suspend(Callback.Starter<T, E> starter) throws E {
        Objects.requireNonNull(starter, "starter");
        Job job = Job.checkpoint(Strand.current());
        CallbackWait<T> wait = new CallbackWait<>();
        wait.start(starter);
        return job.park(wait);
    }

    /** Waits at least this long. Zero or less is {@link #yieldNow}. Cancellation ends the wait. */
    @Suspends
    @Frameless
    public static void sleep(Duration duration) {
        long nanos = Durations.toNanos(duration, "duration");
        Job job = Job.checkpoint(Strand.current());
        job.park(nanos > 0 ? new Sleep(job, nanos) : Pause.YIELD);
    }

    /** Throws {@link Cancelled} if the coroutine is cancelled, and otherwise lets other tasks run. */
    @Suspends
    @Frameless
    public static void yieldNow() {
        Job.checkpoint(Strand.current()).park(Pause.YIELD);
    }

    /**
     * Lets other tasks run, but only once this one has run for a few milliseconds; until then it costs a comparison. It
     * notices a cancellation as often, and then throws {@link Cancelled}. This is what {@link Preemptible} puts in
     * loops. In a generator or {@link Coroutine} it does nothing.
     */
    @Suspends
    @Frameless
    public static void yieldIfDue() {
        Strand strand = Strand.current();
        if (strand.tick != Preemption.now()) {
            Preemption.ticked();
        }
    }

    /**
     * Throws {@link Cancelled} if the coroutine is cancelled, and now and then lets other tasks run. Every waiting
     * operation does this much even when it need not wait; call it from one of your own that skips {@link #await}.
     */
    @Suspends
    @Frameless
    public static void checkpoint() {
        Job.checkpoint(Strand.current()).<@Nullable Void>ready(null);
    }

    /**
     * The identity of the caller, such as a lock records for its holder: the running {@link Task}, even under a
     * plain frame; or the {@link Thread} where there is no task. It never waits, and cancellation does not affect it.
     */
    @Suspends
    public static Object self() {
        Job job = Job.of(Strand.current());
        return job instanceof ThreadJob ? Thread.currentThread() : job;
    }

    /**
     * Runs plain code on {@link Dispatchers#io()}, and waits for it. Cancellation interrupts it; this throws {@link
     * Cancelled} if the code gives up for that reason, and otherwise returns or throws what the code does.
     *
     * <p>A caller that cannot leave its thread, because it is plain code or under a plain frame, runs the code in place.
     * The code then sees that thread's transaction and locks. An interrupt does not end a socket read on a platform
     * thread, so give such a read a timeout of its own.
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T blocking(@Blocking BlockingSupplier<T, E> body)
            throws E {
        Objects.requireNonNull(body, "body");
        Job job = Job.checkpoint(Strand.current());
        return job.park(new BlockingWait<>(job, body));
    }

    /**
     * Runs plain code with no result on {@link Dispatchers#io()}, and waits for it. Cancellation interrupts it; this
     * throws {@link Cancelled} if the code gives up for that reason, and otherwise ends as the code does. A caller that
     * cannot leave its thread, because it is plain code or under a plain frame, runs the code in place.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void blocking(@Blocking BlockingRunnable<E> body) throws E {
        Objects.requireNonNull(body, "body");
        Weft.<@Nullable Void, E>blocking(() -> {
            body.run();
            return null;
        });
    }

    // Scopes

    /**
     * Runs the body with a new scope, then waits for that scope's tasks. The first failure, of the body or of a task,
     * cancels the rest and is thrown, with any later ones suppressed on it. After {@link Scope#cancel} this returns
     * normally. Cancelling the caller cancels the body and the tasks, and still waits for them; if the caller was
     * cancelled beforehand, the body runs, and then this throws {@link Cancelled} even if nothing had to wait.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void scope(SuspendingConsumer<Scope, E> body) throws E {
        Regions.<@Nullable Void>scope(Scope.OF_STATE, null, body, false);
    }

    /**
     * Runs the body with a new scope, waits for that scope's tasks, and returns the body's result. The first failure,
     * of the body or of a task, cancels the rest and is thrown. Cancelling the caller cancels the body and the tasks,
     * and still waits for them. That discards the result only if it cuts a task short, and never if {@link
     * Scope#cancel} was called before the body returned.
     *
     * @throws CancellationException if {@link Scope#cancel} ended the body before it had a result
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T scoped(SuspendingFunction<Scope, T, E> body)
            throws E {
        return Regions.<T>scope(Scope.OF_STATE, null, body, true);
    }

    /**
     * Runs the body with a new scope, then waits for that scope's tasks. A task's failure goes to {@code onFailure}, on
     * that task's thread, and the others go on. If the body or {@code onFailure} throws, the scope fails. Cancelling
     * the caller cancels the body and the tasks, and still waits for them.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void supervise(
            Consumer<? super Throwable> onFailure, SuspendingConsumer<Scope, E> body) throws E {
        Regions.<@Nullable Void>scope(Scope.OF_STATE, Objects.requireNonNull(onFailure, "onFailure"), body, false);
    }

    /**
     * Runs the body with a new scope, waits for that scope's tasks, and returns the body's result. A task's failure goes
     * to {@code onFailure}, on that task's thread, and the others go on. If the body or {@code onFailure} throws, the
     * scope fails. Cancelling the caller cancels the body and the tasks, and still waits for them. That discards the
     * result only if it cuts a task short, and never if {@link Scope#cancel} was called before the body returned.
     *
     * @throws CancellationException if {@link Scope#cancel} ended the body before it had a result
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T supervised(
            Consumer<? super Throwable> onFailure, SuspendingFunction<Scope, T, E> body) throws E {
        return Regions.<T>scope(Scope.OF_STATE, Objects.requireNonNull(onFailure, "onFailure"), body, true);
    }

    // Running a body in another way

    /**
     * Runs the body, and cancels it once the time is up; zero or less is up at once. A body that finishes all the same
     * gives its result. Cancelling the caller cancels the body.
     *
     * @throws TimedOutException if the time ran out and that ended the body
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T timeout(
            Duration limit, SuspendingSupplier<T, E> body) throws E {
        return Regions.timeout(limit, body, false);
    }

    /**
     * Runs the body, and cancels it once the time is up; zero or less is up at once. A body that finishes all the same
     * returns normally. Cancelling the caller cancels the body.
     *
     * @throws TimedOutException if the time ran out and that ended the body
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void timeout(Duration limit, SuspendingRunnable<E> body) throws E {
        Regions.timeout(limit, Bodies.returningNull(body), false);
    }

    /**
     * Runs the body, and cancels it once the time is up; zero or less is up at once. Returns null if that ended the
     * body, and otherwise the body's result. Cancelling the caller cancels the body.
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> @Nullable T timeoutOrNull(
            Duration limit, SuspendingSupplier<T, E> body) throws E {
        return Regions.timeout(limit, body, true);
    }

    /**
     * Runs the body, and cancels it once the time is up; zero or less is up at once. This returns normally whether or
     * not the time ran out. Cancelling the caller cancels the body.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void timeoutOrNull(Duration limit, SuspendingRunnable<E> body) throws E {
        Regions.timeout(limit, Bodies.returningNull(body), true);
    }

    /**
     * Runs the body until it succeeds or the policy gives up, and then throws its last failure. Cancellation ends the
     * wait between attempts. It is never retried, and nor is a failure that follows it.
     */
    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T retry(
            RetryPolicy policy, SuspendingSupplier<T, E> body) throws E {
        Objects.requireNonNull(policy, "policy");
        Bodies.requireWoven(body);
        for (int attempt = 1; ; attempt++) {
            try {
                return body.get();
            } catch (Exception failure) {
                Optional<Duration> delay = policy.delayAfter(attempt, failure);
                if (delay.isEmpty() || Job.of(Strand.current()).isCancelled()) {
                    throw failure;
                }
                sleep(delay.get());
            }
        }
    }

    /**
     * Runs a body with no result until it succeeds or the policy gives up, and then throws its last failure.
     * Cancellation ends the wait between attempts. It is never retried, and nor is a failure that follows it.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void retry(RetryPolicy policy, SuspendingRunnable<E> body) throws E {
        retry(policy, Bodies.returningNull(body));
    }

    /** Runs the body out of the reach of cancellation, as clean-up must. A timeout or scope inside it works as usual. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T shield(SuspendingSupplier<T, E> body) throws E {
        return Regions.shield(body);
    }

    /**
     * Runs a body with no result out of the reach of cancellation, as clean-up must. A timeout or scope inside it works
     * as usual.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void shield(SuspendingRunnable<E> body) throws E {
        Regions.shield(Bodies.returningNull(body));
    }

    /**
     * Runs the body on another dispatcher, and comes back. Cancellation withdraws a body that has not begun, and is not
     * checked on the way back. A caller that cannot leave its thread, because it is plain code or under a plain frame,
     * runs a body for {@link Dispatchers#io()} in place.
     */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object, E extends Throwable> T on(
            Executor executor, SuspendingSupplier<T, E> body) throws E {
        return DispatcherSwitch.on(executor, body);
    }

    /**
     * Runs a body with no result on another dispatcher, and comes back. Cancellation withdraws a body that has not
     * begun, and is not checked on the way back. A caller that cannot leave its thread, because it is plain code or
     * under a plain frame, runs a body for {@link Dispatchers#io()} in place.
     */
    @Suspends
    @Frameless
    public static <E extends Throwable> void on(Executor executor, SuspendingRunnable<E> body) throws E {
        DispatcherSwitch.on(executor, Bodies.returningNull(body));
    }
}
