package dev.weft;

import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Strand;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One {@link Task#race}. */
final class Race<T extends @Nullable Object> {
    private final AtomicBoolean won = new AtomicBoolean();

    /** Written by the winner, and read once the scope has ended. */
    private @Nullable T result;

    private Race() {}

    @Suspends
    @SuppressWarnings("NullAway")
    static <T extends @Nullable Object> T run(List<? extends SuspendingSupplier<? extends T, ?>> bodies) {
        if (bodies.isEmpty()) {
            throw new IllegalArgumentException("bodies is empty, so nothing could win the race");
        }
        bodies.forEach(Bodies::requireWoven);
        Job.checkpoint(Strand.current());
        Race<T> race = new Race<>();
        try {
            Weft.scope(scope -> bodies.forEach(body -> scope.launch(() -> race.finish(body.get(), scope))));
        } catch (Cancelled cancelled) {
            // A result that was won may be an element or a permit, so it must not be lost to a later cancellation.
            if (!race.won.get() || Failures.absorb(cancelled) != null) {
                throw cancelled;
            }
        }
        if (!race.won.get()) {
            throw new CancellationException("Every body of the race was cancelled");
        }
        return race.result;
    }

    private void finish(T candidate, Scope scope) {
        if (won.compareAndSet(false, true)) {
            result = candidate;
            scope.cancel();
        }
    }
}
