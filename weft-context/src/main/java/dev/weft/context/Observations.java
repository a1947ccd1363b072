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

    /** Those that were opened on this thread for the task that it is running. */
    private static final ThreadLocal<@Nullable Observations> OPENED = new ThreadLocal<>();

    /** An observation, with what one thread has as the scope of its span. */
    record Open(Observation observation, @Nullable Object spanScope) {
        static Open onThisThread(Observation observation) {
            return new Open(observation, SpanScopes.get(observation));
        }
    }

    static Observations capture() {
        Observation.Scope innermost = REGISTRY.getCurrentObservationScope();
        if (innermost == null) {
            return NONE;
        }
        if (OPENED.get() == null) {
            // No task will close a plain thread's scopes, so none will ever see those further out.
            return new Observations(List.of(Open.onThisThread(innermost.getCurrentObservation())));
        }
        List<Open> all = new ArrayList<>();
        for (Observation.Scope each = innermost; each != null; each = each.getPreviousObservationScope()) {
            all.add(Open.onThisThread(each.getCurrentObservation()));
        }
        Collections.reverse(all);
        return new Observations(all);
    }

    /** Opens these in place of the thread's own. Returns the action that closes what is open by then, and puts those back. */
    @SuppressWarnings("CheckReturnValue")
    Runnable open() {
        Observation.Scope threadsOwn = REGISTRY.getCurrentObservationScope();
        Observations outer = OPENED.get();
        List<Open> threadsSpans = threadsOwn == null ? List.of() : spansFrom(threadsOwn);
        OPENED.set(this);
        REGISTRY.setCurrentObservationScope(null);
        for (Open each : outermostFirst) {
            each.observation.openScope();
            if (each.spanScope != null) {
                SpanScopes.replace(each.observation, each.spanScope);
            }
        }
        return () -> {
            try {
                closeAll();
            } finally {
                threadsSpans.forEach(each -> SpanScopes.set(each.observation, each.spanScope));
                REGISTRY.setCurrentObservationScope(threadsOwn);
                OPENED.set(outer);
            }
        };
    }

    /** The thread may have one of the task's observations open too, and will need its own scope for that again. */
    private static List<Open> spansFrom(Observation.Scope innermost) {
        List<Open> spans = new ArrayList<>();
        for (Observation.Scope each = innermost; each != null; each = each.getPreviousObservationScope()) {
            Open open = Open.onThisThread(each.getCurrentObservation());
            if (open.spanScope != null) {
                spans.add(open);
            }
        }
        return spans;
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
