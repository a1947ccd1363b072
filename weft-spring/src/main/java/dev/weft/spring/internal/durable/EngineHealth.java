package dev.weft.spring.internal.durable;

import dev.weft.Blocking;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;

/** The engine is up if its database answers. Stuck and failed runs are only counted, since a restart would not help them. */
final class EngineHealth extends AbstractHealthIndicator {
    private final RunCounts counts;

    EngineHealth(RunCounts counts) {
        this.counts = counts;
    }

    @Override
    @Blocking
    protected void doHealthCheck(Health.Builder health) {
        health.up().withDetail("runs", counts.probe());
    }
}
