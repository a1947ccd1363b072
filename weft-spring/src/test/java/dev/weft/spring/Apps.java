package dev.weft.spring;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;

/** Starts small applications, with nothing configured but Weft and the beans that a test names. */
final class Apps {
    private Apps() {}

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({
        dev.weft.spring.internal.call.WeftAutoConfiguration.class,
        dev.weft.spring.internal.events.WeftEventsAutoConfiguration.class,
        dev.weft.spring.internal.reactor.WeftReactorAutoConfiguration.class,
        dev.weft.spring.internal.tx.WeftTransactionAutoConfiguration.class
    })
    static class Minimal {}

    static ConfigurableApplicationContext start(Class<?>... beans) {
        return builder(beans).run();
    }

    static SpringApplicationBuilder builder(Class<?>... beans) {
        return new SpringApplicationBuilder(beans)
                .sources(Minimal.class)
                .web(WebApplicationType.NONE)
                .registerShutdownHook(false);
    }

    static <T> T get(Future<T> future) throws Exception {
        return future.get(20, TimeUnit.SECONDS);
    }
}
