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
 * close the one that stands for it.
 *
 * @param outermostFirst one for each scope
 * @param inherited how many of those were open before the work entered Weft
 */
record Observations(List<Observation> outermostFirst, int inherited) {
    private static final Observations NONE = new Observations(List.of(), 0);

    /** Every registry keeps the current scope in one and the same thread-local. */
    private static final ObservationRegistry REGISTRY = ObservationRegistry.create();

    /** Those that were opened on this thread for the task that it is running. */
    private static final ThreadLocal<@Nullable Observations> OPENED = new ThreadLocal<>();

    static Observations capture() {
        Observation.Scope innermost = REGISTRY.getCurrentObservationScope();
        if (innermost == null) {
            return NONE;
        }
        Observations opened = OPENED.get();
        if (opened == null) {
            // No task will close a plain thread's scopes, so none will ever see those further out.
            return new Observations(List.of(innermost.getCurrentObservation()), 1);
        }
        List<Observation> all = new ArrayList<>();
        for (Observation.Scope each = innermost; each != null; each = each.getPreviousObservationScope()) {
            all.add(each.getCurrentObservation());
        }
        Collections.reverse(all);
        return new Observations(all, opened.inherited);
    }

    boolean includeTasksOwn() {
        return outermostFirst.size() > inherited;
    }

    /** Opens these in place of the thread's own. Returns the action that closes what is open by then, and puts those back. */
    @SuppressWarnings("CheckReturnValue")
    Runnable open() {
        Observation.Scope threadsOwn = REGISTRY.getCurrentObservationScope();
        Observations outer = OPENED.get();
        OPENED.set(this);
        REGISTRY.setCurrentObservationScope(null);
        outermostFirst.forEach(Observation::openScope);
        return () -> {
            try {
                closeAll();
            } finally {
                REGISTRY.setCurrentObservationScope(threadsOwn);
                OPENED.set(outer);
            }
        };
    }

    private static void closeAll() {
        for (Observation.Scope each = REGISTRY.getCurrentObservationScope();
                each != null;
                each = each.getPreviousObservationScope()) {
            each.close();
        }
    }
}
