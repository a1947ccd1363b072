package dev.weft;

import dev.weft.internal.Environment;
import dev.weft.internal.Timer;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a body in a region: a scope, a timeout or a shield. */
@Direct
final class Regions {
    private Regions() {}

    /** The body is a {@link SuspendingFunction} if {@code hasResult}, and otherwise a {@link SuspendingConsumer}. */
    @Suspends
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    static <T extends @Nullable Object> T scope(
            @Nullable Consumer<? super Throwable> supervisor, Object body, boolean hasResult) {
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        Scope scope = new Scope(job, job.context, supervisor);
        T result = null;
        Cancelled bodyCancelled = null;
        scope.enter(job);
        if (!hasResult && scope.isCancelled()) {
            // Even if nothing in it waits; or a loop of such scopes could never be cancelled.
            scope.countAsCutShort();
        }
        try {
            if (scope.isDeep()) {
                job.park(Pause.UNWIND);
            }
            if (hasResult) {
                result = ((SuspendingFunction<Scope, T, ?>) body).apply(scope);
            } else {
                ((SuspendingConsumer<Scope, ?>) body).accept(scope);
            }
        } catch (Throwable thrown) {
            bodyCancelled = bodyFailed(scope, thrown);
        }
        // A body that dismissed its tasks does not depend on them, and its result may be an element or a permit.
        boolean resultStands = hasResult && scope.wasDismissed();
        if (!scope.seal()) {
            job.park(new ScopeWait(job, scope, false));
        }
        scope.exit(job);
        throwIfUnfinished(job, scope, bodyCancelled, hasResult, resultStands);
        return result;
    }

    private static @Nullable Cancelled bodyFailed(Scope scope, Throwable thrown) {
        Throwable real = Failures.absorb(thrown);
        if (real != null) {
            scope.record(real == thrown ? thrown : Failures.wrap(real));
        }
        Cancellation.cancel(scope);
        return thrown instanceof Cancelled cancelled ? cancelled : null;
    }

    private static void throwIfUnfinished(
            Job job, Scope scope, @Nullable Cancelled bodyCancelled, boolean hasResult, boolean resultStands) {
        Throwable failure = scope.failure();
        if (failure != null) {
            throw Strand.<RuntimeException>rethrow(Crossings.awaited(failure, job));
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
    static <T extends @Nullable Object, E extends Throwable> T timeout(
            Duration limit, SuspendingSupplier<T, E> body, boolean orNull) throws E {
        long nanos = Durations.toNanos(limit, "limit");
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        Environment environment = job.context.environment();
        Region region = new Region(job, false);
        Timer timer = new Timer(() -> Expiry.cancel(region));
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
        } catch (Cancelled cancelled) {
            if (!region.ownsCancellation(job)) {
                throw cancelled;
            }
            Throwable real = Failures.absorb(cancelled);
            if (!orNull) {
                Throwable timedOut = new TimedOutException(limit);
                throw Failures.propagate(real == null ? timedOut : Failures.merge(timedOut, real));
            }
            if (real != null) {
                throw Failures.propagate(real);
            }
            return null;
        } finally {
            environment.cancel(timer);
            region.exit(job);
        }
    }

    @Suspends
    static <T extends @Nullable Object, E extends Throwable> T shield(SuspendingSupplier<T, E> body) throws E {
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
