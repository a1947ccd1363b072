package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunListener;
import dev.weft.durable.engine.Request.StepBody;
import dev.weft.durable.engine.Steps.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An engine's listeners. Whatever they throw or leave undone, a run goes on as it would without them. */
public final class Listeners {
    private final ThrottledLog log;
    private final List<RunListener> listeners = new CopyOnWriteArrayList<>();

    Listeners(ThrottledLog log) {
        this.log = log;
    }

    public void add(RunListener listener) {
        listeners.add(listener);
    }

    public void remove(RunListener listener) {
        listeners.remove(listener);
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    void tell(String id, String workflow, RunEvent event) {
        for (RunListener listener : listeners) {
            try {
                listener.onEvent(id, workflow, event);
            } catch (Throwable failure) {
                log.report("A listener threw", failure);
            }
        }
    }

    /** Makes an attempt inside all of the listeners, with the first outermost. */
    @Suspends
    Outcome around(RunListener.Attempt attempt, StepBody body) {
        return around(List.copyOf(listeners), attempt, body);
    }

    @Suspends
    private Outcome around(List<RunListener> outer, RunListener.Attempt attempt, StepBody body) {
        if (outer.isEmpty()) {
            return Outcome.of(body, attempt.key());
        }
        List<RunListener> inner = outer.subList(1, outer.size());
        AtomicBoolean begun = new AtomicBoolean();
        AtomicReference<@Nullable Outcome> made = new AtomicReference<>();
        try {
            outer.get(0).aroundStep(attempt, () -> {
                if (begun.getAndSet(true)) {
                    throw new IllegalStateException("A listener may run a step's body only once");
                }
                Outcome outcome = around(inner, attempt, body);
                made.set(outcome);
                if (outcome.thrown() != null) {
                    throw outcome.thrown();
                }
            });
        } catch (Throwable thrown) {
            Outcome outcome = made.get();
            if (outcome == null || thrown != outcome.thrown()) {
                log.report("A listener threw", thrown);
            }
        }
        if (!begun.getAndSet(true)) {
            return around(inner, attempt, body);
        }
        return Objects.requireNonNullElseGet(
                made.get(),
                () -> new Outcome(null, new IllegalStateException("A listener returned before the step's body had")));
    }
}
