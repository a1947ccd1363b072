package dev.weft.spring.internal.durable;

import dev.weft.durable.Engine;
import dev.weft.durable.Snapshots;
import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.tx.GuardedDataSources;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Gives the application a durable engine. */
@AutoConfiguration
@ConditionalOnClass(Engine.class)
@ConditionalOnProperty(name = "weft.durable.enabled", matchIfMissing = true)
@EnableConfigurationProperties(DurableProperties.class)
public final class WeftDurableAutoConfiguration {
    private static final String DEFAULT_FILE = "weft.db";

    @Bean
    @ConditionalOnMissingBean
    Snapshots weftSnapshots() {
        return Snapshots.builder().build();
    }

    @Bean
    @ConditionalOnMissingBean
    Engine weftEngine(ObjectProvider<DataSource> sources, Snapshots snapshots, DurableProperties properties)
            throws SQLException {
        // Several data sources and no primary one is an error, since a guess could leave stored runs behind.
        DataSource source = properties.file() == null ? sources.getIfAvailable() : null;
        if (source != null && isPostgres(source)) {
            return Engine.postgres(GuardedDataSources.unguarded(source), snapshots, properties.options());
        }
        Path file = Path.of(Objects.requireNonNullElse(properties.file(), DEFAULT_FILE))
                .toAbsolutePath();
        LogFactory.getLog("dev.weft.spring").info("Durable runs are kept in " + file);
        return Engine.sqlite(file, snapshots, properties.options());
    }

    private static boolean isPostgres(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection()) {
            return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
        }
    }

    @Bean
    EngineLifecycle weftEngineLifecycle(
            Engine engine, Snapshots snapshots, ConfigurableListableBeanFactory beans, ApplicationTasks tasks) {
        return new EngineLifecycle(engine, snapshots, beans, tasks);
    }

    @Bean
    RunCounts weftRunCounts(Engine engine) {
        return new RunCounts(engine);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterBinder.class)
    static class Meters {
        @Bean
        EngineMeters weftEngineMeters(Engine engine, RunCounts counts) {
            return new EngineMeters(engine, counts);
        }

        @Bean
        StepObservations weftStepObservations(ObjectProvider<ObservationRegistry> registry) {
            return new StepObservations(registry.getIfUnique(() -> ObservationRegistry.NOOP));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthChecks {
        @Bean
        EngineHealth weftHealthIndicator(RunCounts counts) {
            return new EngineHealth(counts);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = Boot3Health.INDICATOR)
    static class Boot3HealthChecks {
        @Bean
        Boot3Health weftHealthIndicator(RunCounts counts) {
            return new Boot3Health(counts);
        }
    }
}
