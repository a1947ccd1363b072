package dev.weft.context;

import io.micrometer.observation.Observation;
import io.micrometer.tracing.CurrentTraceContext;
import io.micrometer.tracing.handler.TracingObservationHandler.TracingContext;
import io.micrometer.tracing.otel.bridge.OtelTraceContext;
import org.jspecify.annotations.Nullable;

/**
 * Moves the OpenTelemetry scope that Micrometer's tracing keeps, for each thread, in an observation. A new scope cannot stand
 * for it: OpenTelemetry closes a scope only while the very context that it made is current, and then goes back to the very
 * one from before. So the original goes from thread to thread, and only the task closes it.
 */
final class SpanScopes {
    private static final boolean PRESENT = isPresent();

    private SpanScopes() {}

    private static boolean isPresent() {
        try {
            return OtelTraceContext.class.getName() != null;
        } catch (NoClassDefFoundError absent) {
            return false;
        }
    }

    /** The scope that this thread has for the observation's span, or null if it has none of OpenTelemetry's. */
    static @Nullable Object get(Observation observation) {
        TracingContext tracing = PRESENT ? observation.getContextView().get(TracingContext.class) : null;
        var span = tracing == null ? null : tracing.getSpan();
        return tracing != null && span != null && span.context() instanceof OtelTraceContext
                ? tracing.getScope()
                : null;
    }

    /** Takes what {@link #get} gave, on any thread, or null. The observation must have had such a scope. */
    static void set(Observation observation, @Nullable Object scope) {
        TracingContext tracing = observation.getContextView().getRequired(TracingContext.class);
        tracing.setScope((CurrentTraceContext.Scope) scope);
    }

    /** Closes the scope that a handler has just opened for the observation, and puts the original in its place. */
    static void replace(Observation observation, Object original) {
        if (get(observation) instanceof CurrentTraceContext.Scope fresh) {
            fresh.close();
        }
        set(observation, original);
    }
}
