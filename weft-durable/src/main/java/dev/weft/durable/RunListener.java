package dev.weft.durable;

import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;

/**
 * Watches an engine, for metrics and tracing. Add one with {@link Engine#addListener}. Many threads call it at once, and
 * what it throws is logged and changes no run.
 */
public interface RunListener {
    /**
     * One attempt at a step.
     *
     * @param place the step's method and label
     * @param key the step's idempotency key
     * @param number which attempt this is, from 1
     */
    record Attempt(String id, String workflow, String place, String key, int number) {}

    /**
     * Hears an event that this engine has committed to a run's history. Each is heard in one process, and at most once,
     * since that may die first. The engine waits for this method, so it must be quick, and must not call the engine.
     */
    default void onEvent(String id, String workflow, RunEvent event) {}

    /**
     * Surrounds an attempt at a step, so that a span or other context can be in place while it runs. Call {@code body}
     * once; it throws what the step does. The run gets the step's own outcome, whatever this method does with it.
     */
    @Suspends
    default void aroundStep(Attempt attempt, SuspendingRunnable<Throwable> body) throws Throwable {
        body.run();
    }
}
