package dev.weft.context;

import dev.weft.ThreadContext;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.observation.contextpropagation.ObservationThreadLocalAccessor;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves the per-thread state of logging, tracing and security libraries with each task.
 *
 * <p>One provider serves them all, because they affect one another: opening or closing an observation's scope changes
 * OpenTelemetry's context, and changing that changes the MDC. So each is set after those that could disturb it, both when
 * a task's state goes in and when the thread's own goes back.
 */
public final class LibraryContexts implements ThreadContext<LibraryContexts.Snapshot> {
    private final ContextSnapshotFactory accessors = ContextSnapshotFactory.builder()
            .captureKeyPredicate(LibraryContexts::isLeftToItsAccessor)
            .clearMissing(true)
            .build();

    /**
     * The state of one thread.
     *
     * @param registered the values of the accessors in Micrometer's {@code ContextRegistry}, such as Spring Security's
     */
    record Snapshot(
            Observations observations,
            ContextSnapshot registered,
            Context telemetry,
            @Nullable Map<String, String> mdc) {}

    /** For {@link java.util.ServiceLoader}. */
    public LibraryContexts() {}

    @Override
    public Snapshot capture() {
        return snapshot(Observations.innermost());
    }

    @Override
    public Snapshot withdraw() {
        return snapshot(Observations.all());
    }

    private Snapshot snapshot(Observations observations) {
        return new Snapshot(observations, accessors.captureAll(), Context.current(), Mdc.get());
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker")
    public Runnable install(@Nullable Snapshot state) {
        Snapshot task = Objects.requireNonNull(state);
        Context threadsTelemetry = Context.current();
        Map<String, String> threadsMdc = Mdc.get();

        Runnable closeObservations = task.observations.open();
        ContextSnapshot.Scope registered = task.registered.setThreadLocals(LibraryContexts::isLeftToItsAccessor);
        Scope telemetry = task.telemetry.makeCurrent();
        Mdc.set(task.mdc);
        return () -> {
            try (registered;
                    telemetry) {
                // Both are closed, the second first, even if one throws.
            } finally {
                closeObservations.run();
                restore(threadsTelemetry);
                Mdc.set(threadsMdc);
            }
        };
    }

    /** Micrometer's accessor for observations cannot move a scope that is open, so {@link Observations} takes its place. */
    private static boolean isLeftToItsAccessor(Object key) {
        return !ObservationThreadLocalAccessor.KEY.equals(key);
    }

    /** The task may have a scope open, which it will close on another thread. OpenTelemetry has no other way to undo that. */
    @SuppressWarnings({"MustBeClosedChecker", "CheckReturnValue"})
    private static void restore(Context previous) {
        if (!Context.current().equals(previous)) {
            previous.makeCurrent();
        }
    }
}
