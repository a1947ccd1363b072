package dev.weft.spring.internal.reactor;

import dev.weft.spring.internal.call.ApplicationTasks;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.function.SingletonSupplier;

/** Makes {@code Source} a reactive type, wherever Spring accepts a {@code Flux}. */
@AutoConfiguration
public final class WeftReactorAutoConfiguration {
    /** WebFlux has a registry of its own, which is a bean. The rest of Spring uses the shared one. */
    @Bean
    static BeanPostProcessor weftSourceAdapter(ObjectProvider<ApplicationTasks> tasks) {
        SourceAdapters.addToShared();
        return new BeanPostProcessor() {
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                if (bean instanceof ReactiveAdapterRegistry registry) {
                    SourceAdapters.addTo(registry, SingletonSupplier.of(tasks::getObject));
                }
                return bean;
            }
        };
    }
}
