package dev.weft.spring.internal.actuator;

import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.WorkStealingPool;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;

/** Gauges of {@code Dispatchers.cpu()}. They are estimates, and reading them stops no worker. */
final class SchedulerMeters implements MeterBinder {
    @Override
    public void bindTo(MeterRegistry registry) {
        WorkStealingPool pool = SharedPools.cpu();
        Gauge.builder("weft.scheduler.parallelism", pool::size)
                .description("The workers, including any that have yet to start")
                .register(registry);
        Gauge.builder("weft.scheduler.active", pool::awakeCount)
                .description("The workers that are running a task or looking for one")
                .register(registry);
        Gauge.builder("weft.scheduler.queued", pool::queuedCount)
                .description("The tasks that are ready, and wait for a worker")
                .register(registry);
    }
}
