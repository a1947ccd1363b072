package dev.weft.context;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The observations whose scopes are open in a task. A handler ties each scope to a thread, so the scopes are closed when
 * the task leaves its thread, and opened again on the next. When the task later closes its original scope, the handlers
 * close the one that stands for it. OpenTelemetry's are the exception: see {@link SpanScopes}.
 *
 * @param outermostFirst one for each scope
 */
record Observations(List<Open> outermostFirst) {
    private static final Observations NONE = new Observations(List.of());

    /** Every registry keeps the current scope in one and the same thread-local. */
    private static final ObservationRegistry REGISTRY = ObservationRegistry.create();

    /** An observation, with what one thread has as the scope of its span. */
    record Open(Observation observation, @Nullable Object spanScope) {
        static Open onThisThread(Observation observation) {
            return new Open(observation, SpanScopes.get(observation));
        }
    }

    /** What a new task inherits. It will not close that scope, so it will never see those further out. */
    static Observations innermost() {
        Observation current = REGISTRY.getCurrentObservation();
        return current == null ? NONE : new Observations(List.of(Open.onThisThread(current)));
    }

    static Observations all() {
        Observation.Scope innermost = REGISTRY.getCurrentObservationScope();
        if (innermost == null) {
            return NONE;
        }
        List<Open> all = new ArrayList<>();
        for (Observation.Scope each = innermost; each != null; each = each.getPreviousObservationScope()) {
            all.add(Open.onThisThread(each.getCurrentObservation()));
        }
        Collections.reverse(all);
        return new Observations(all);
    }

    /** Opens these in place of the thread's own. Returns the action that closes what is open by then, and puts those back. */
    Runnable open() {
        Observation.Scope threadsOwn = REGISTRY.getCurrentObservationScope();
        if (threadsOwn == null) {
            openAll();
            return Observations::closeAll;
        }
        // The thread may have one of the task's observations open too, and will need its own scope for that again.
        List<Open> threads = all().outermostFirst;
        REGISTRY.setCurrentObservationScope(null);
        openAll();
        return () -> {
            try {
                closeAll();
            } finally {
                for (Open each : threads) {
                    if (each.spanScope != null) {
                        SpanScopes.set(each.observation, each.spanScope);
                    }
                }
                REGISTRY.setCurrentObservationScope(threadsOwn);
            }
        };
    }

    @SuppressWarnings("CheckReturnValue")
    private void openAll() {
        for (Open each : outermostFirst) {
            each.observation.openScope();
            if (each.spanScope != null) {
                SpanScopes.replace(each.observation, each.spanScope);
            }
        }
    }

    private static void closeAll() {
        for (Observation.Scope each = REGISTRY.getCurrentObservationScope();
                each != null;
                each = each.getPreviousObservationScope()) {
            if (SpanScopes.get(each.getCurrentObservation()) != null) {
                SpanScopes.set(each.getCurrentObservation(), null);
            }
            each.close();
        }
    }
}
