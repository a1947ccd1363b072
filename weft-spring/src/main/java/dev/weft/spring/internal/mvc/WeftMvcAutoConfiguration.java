package dev.weft.spring.internal.mvc;

import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.reactor.SourceAdapters;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.DispatcherServlet;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/** Lets the handler methods of a Spring MVC application suspend. */
@AutoConfiguration
@ConditionalOnClass(DispatcherServlet.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
public final class WeftMvcAutoConfiguration {
    @Bean
    SuspendingServletAdapter weftHandlerAdapter(
            @Qualifier("requestMappingHandlerAdapter") RequestMappingHandlerAdapter spring, ApplicationTasks tasks) {
        return new SuspendingServletAdapter(spring, tasks);
    }

    /** MVC uses the registry that the whole JVM shares, whose sources the application would not wait for at shutdown. */
    @Bean
    static BeanPostProcessor weftServletSources(ObjectProvider<ApplicationTasks> tasks) {
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (bean instanceof RequestMappingHandlerAdapter adapter) {
                    adapter.setReactiveAdapterRegistry(SourceAdapters.over(
                            adapter.getReactiveAdapterRegistry(), SingletonSupplier.of(tasks::getObject)));
                }
                return bean;
            }
        };
    }
}
