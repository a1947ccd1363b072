package dev.weft.spring.internal.durable;

import dev.weft.durable.Engine;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunListener;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;

/** The engine's gauges and counters. */
final class EngineMeters implements MeterBinder {
    private final Engine engine;
    private final RunCounts counts;

    EngineMeters(Engine engine, RunCounts counts) {
        this.engine = engine;
        this.counts = counts;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        for (RunInfo.Status status : RunInfo.Status.values()) {
            Gauge.builder("weft.runs", () -> counts.get().getOrDefault(status, 0L))
                    .description("The runs in the database")
                    .tag("status", tagOf(status))
                    .register(registry);
        }
        engine.addListener(new RunListener() {
            @Override
            public void onEvent(String id, String workflow, RunEvent event) {
                registry.counter("weft.run.events", "workflow", workflow, "kind", tagOf(event.kind()))
                        .increment();
            }
        });
    }

    private static String tagOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
