package dev.weft.spring.internal.actuator;

import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the scheduler's meters and the task dump, if the application has Micrometer and Actuator. */
@AutoConfiguration
public final class WeftActuatorAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {
        @Bean
        SchedulerMeters weftSchedulerMeters() {
            return new SchedulerMeters();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Endpoint.class)
    static class Endpoints {
        @Bean
        TaskDumpEndpoint weftTaskDumpEndpoint() {
            return new TaskDumpEndpoint();
        }
    }
}
