package dev.weft.internal.task;

import dev.weft.Cancelled;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.TimeoutCanceller;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Durations;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a body in a region: a scope, a timeout or a shield. */
@Direct
public final class Regions {
    private Regions() {}

    /** Runs a body of Weft's own in a new scope, and waits for that scope's tasks. */
    @Suspends
    @Frameless
    public static void scope(SuspendingConsumer<ScopeState, ?> body) {
        Regions.<@Nullable Void>scope(null, null, body, false);
    }

    /**
     * Runs a body in a new scope, and waits for that scope's tasks.
     *
     * @param facade makes the body's argument from the scope; with null, the body is given the scope itself
     * @param supervisor takes the failures of tasks; with null, a failure cancels the scope
     * @param body a {@link SuspendingFunction} if {@code hasResult}, and otherwise a {@link SuspendingConsumer}
     */
    @Suspends
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    public static <T extends @Nullable Object> T scope(
            @Nullable Function<ScopeState, ?> facade,
            @Nullable Consumer<? super Throwable> supervisor,
            Object body,
            boolean hasResult) {
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        job.requireFreeToWait();
        ScopeState scope = new ScopeState(job, job.context, supervisor);
        ScopeWait end = new ScopeWait(job, scope, false); // Later, the children may have filled the heap.
        T result = null;
        Cancelled bodyCancelled = null;
        scope.enter(job);
        if (!hasResult && scope.isCancelled()) {
            // The scope must throw Cancelled even if nothing in it waits, or a loop of such scopes would never end.
            scope.countAsCutShort();
        }
        try {
            if (scope.isDeep()) {
                job.park(Pause.UNWIND);
            }
            Object argument = facade == null ? scope : facade.apply(scope);
            if (hasResult) {
                result = ((SuspendingFunction<Object, T, ?>) body).apply(argument);
            } else {
                ((SuspendingConsumer<Object, ?>) body).accept(argument);
            }
        } catch (Throwable thrown) {
            bodyCancelled = bodyFailed(scope, thrown);
        }
        // A body that dismissed its tasks does not depend on them, and its result may be an element or a permit.
        boolean resultStands = hasResult && scope.wasDismissed();
        try {
            if (!scope.seal()) {
                job.park(end);
            }
        } catch (OutOfMemoryError cannotWait) {
            Cancellation.cancel(scope);
            throw cannotWait;
        } finally {
            scope.exit(job);
        }
        throwIfUnfinished(job, scope, bodyCancelled, hasResult, resultStands);
        return result;
    }

    private static @Nullable Cancelled bodyFailed(ScopeState scope, Throwable thrown) {
        Throwable unveiled = thrown;
        try {
            unveiled = Failures.unveil(thrown);
            Throwable real = Failures.absorb(unveiled);
            if (real != null) {
                scope.record(real == unveiled ? real : Failures.wrapForScope(real));
            }
        } catch (VirtualMachineError exhausted) {
            scope.record(thrown instanceof Cancelled ? exhausted : thrown);
        }
        Cancellation.cancel(scope);
        return unveiled instanceof Cancelled cancelled ? cancelled : null;
    }

    private static void throwIfUnfinished(
            Job job, ScopeState scope, @Nullable Cancelled bodyCancelled, boolean hasResult, boolean resultStands) {
        Throwable failure = scope.failure();
        if (failure != null) {
            throw Strand.<RuntimeException>rethrow(AsyncTraces.awaited(failure, job));
        }
        boolean cutShort = bodyCancelled != null || (scope.wasChildCutShort() && !resultStands);
        if (cutShort && scope.isCancelled() && !scope.ownsCancellation(job)) {
            throw new Cancelled();
        }
        if (bodyCancelled != null && hasResult) {
            throw new CancellationException("The scope was cancelled before its body had a result");
        }
    }

    @Suspends
    @SuppressWarnings("NullAway")
    public static <T extends @Nullable Object, E extends Throwable> T timeout(
            Duration limit, SuspendingSupplier<T, E> body, boolean orNull) throws E {
        long nanos = Durations.toNanos(limit, "limit");
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        Environment environment = job.context.environment();
        Region region = new Region(job, false);
        Timer timer = new Timer(new TimeoutCanceller(region));
        region.enter(job);
        try {
            if (nanos > 0) {
                environment.schedule(timer, nanos);
            } else {
                region.markCancelled();
            }
            if (region.isDeep()) {
                job.park(Pause.UNWIND);
            }
            return body.get();
        } catch (Throwable thrown) {
            if (!region.isCancelled() || !(Failures.unveil(thrown) instanceof Cancelled cancelled)) {
                throw thrown;
            }
            if (!region.ownsCancellation(job)) {
                throw cancelled;
            }
            Throwable real = Failures.absorb(cancelled);
            if (!orNull) {
                Throwable timedOut = new TimedOutException(limit);
                throw Failures.propagate(real == null ? timedOut : Failures.merge(timedOut, real));
            }
            if (real != null) {
                throw Strand.<RuntimeException>rethrow(Failures.wrapForScope(real));
            }
            return null;
        } finally {
            environment.cancel(timer);
            region.exit(job);
        }
    }

    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T shield(SuspendingSupplier<T, E> body) throws E {
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        Region region = new Region(job, true);
        region.enter(job);
        try {
            if (region.isDeep()) {
                job.park(Pause.UNWIND);
            }
            return body.get();
        } finally {
            region.exit(job);
        }
    }
}
