package dev.weft.spring.internal.durable;

import dev.weft.Blocking;
import dev.weft.durable.Engine;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;

/** The engine is up if its database answers. Stuck and failed runs are only counted, since a restart would not help them. */
final class EngineHealth extends AbstractHealthIndicator {
    private final Engine engine;
    private final RunCounts counts;

    EngineHealth(Engine engine, RunCounts counts) {
        this.engine = engine;
        this.counts = counts;
    }

    @Override
    @Blocking
    protected void doHealthCheck(Health.Builder health) {
        engine.find("health check"); // The counts may be old, so this is what shows that the database answers now.
        health.up().withDetail("runs", counts.get());
    }
}
