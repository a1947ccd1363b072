package dev.weft.spring.internal.webflux;

import dev.weft.spring.internal.call.ApplicationTasks;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.DispatcherHandler;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerAdapter;

/** Lets the handler methods of a WebFlux application suspend. */
@AutoConfiguration
@ConditionalOnClass(DispatcherHandler.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
public final class WeftWebFluxAutoConfiguration {
    @Bean
    SuspendingHandlerAdapter weftHandlerAdapter(
            @Qualifier("requestMappingHandlerAdapter") RequestMappingHandlerAdapter spring, ApplicationTasks tasks) {
        return new SuspendingHandlerAdapter(spring, tasks);
    }

    @Bean
    static ControllerCheck weftControllerCheck() {
        return new ControllerCheck();
    }
}
