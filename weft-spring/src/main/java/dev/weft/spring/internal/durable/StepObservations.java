package dev.weft.spring.internal.durable;

import dev.weft.SuspendingRunnable;
import dev.weft.durable.RunListener;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;

/** Makes each attempt at a step an observation, which gives it a timer and a span. */
final class StepObservations implements RunListener {
    private final ObservationRegistry registry;

    StepObservations(ObservationRegistry registry) {
        this.registry = registry;
    }

    @Override
    @SuppressWarnings("try")
    public void aroundStep(Attempt attempt, SuspendingRunnable<Throwable> body) throws Throwable {
        Observation observation = Observation.createNotStarted("weft.step", registry)
                .contextualName(attempt.place())
                .lowCardinalityKeyValue("workflow", attempt.workflow())
                .highCardinalityKeyValue("run", attempt.id())
                .start();
        try (Observation.Scope current = observation.openScope()) {
            body.run();
        } catch (Throwable failure) {
            observation.error(failure);
            throw failure;
        } finally {
            observation.stop();
        }
    }
}
