package dev.weft.spring.internal.reactor;

import dev.weft.Source;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ReactiveTypeDescriptor;

/** Makes {@code Source} a reactive type, wherever Spring accepts a {@code Flux}. */
@AutoConfiguration
public final class WeftReactorAutoConfiguration {
    /** WebFlux has a registry of its own, which is a bean. The rest of Spring uses the shared one. */
    @Bean
    static BeanPostProcessor weftSourceAdapter() {
        register(ReactiveAdapterRegistry.getSharedInstance());
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof ReactiveAdapterRegistry registry) {
                    register(registry);
                }
                return bean;
            }
        };
    }

    private static synchronized void register(ReactiveAdapterRegistry registry) {
        if (registry.getAdapter(Source.class) == null) {
            registry.registerReactiveType(
                    ReactiveTypeDescriptor.multiValue(Source.class, Source::empty),
                    source -> Streams.flux((Source<?>) source),
                    Streams::source);
        }
    }
}
