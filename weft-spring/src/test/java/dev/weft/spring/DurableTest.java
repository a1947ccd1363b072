package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.spring.internal.durable.WeftDurableAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.expression.Expression;
import org.springframework.expression.spel.standard.SpelExpressionParser;

@Blocking
class DurableTest {
    @TempDir
    Path folder;

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(WeftDurableAutoConfiguration.class)
    static class Durability {}

    @Configuration(proxyBeanMethods = false)
    @EnableCaching(proxyTargetClass = true)
    static class Proxies {
        @Bean
        ConcurrentMapCacheManager caches() {
            return new ConcurrentMapCacheManager();
        }
    }

    static class Bank {
        final CompletableFuture<Void> charging = new CompletableFuture<>();
        final CompletableFuture<Void> answer = new CompletableFuture<>();
        final List<String> calls = new CopyOnWriteArrayList<>();
    }

    static class Orders implements Workflows {
        private final Engine engine;
        private final Bank bank;

        Orders(Engine engine, Bank bank) {
            this.engine = engine;
            this.bank = bank;
        }

        @Override
        public void register(Engine engine) {
            engine.register("order", this::order);
        }

        @Cacheable("ids")
        @Suspends
        boolean place(String id) {
            return engine.start("order", id, "tea");
        }

        @Durable("spring order")
        @Suspends
        String order(Run run, String item) {
            Bank held = bank;
            run.stepDo("charge", key -> {
                held.charging.complete(null);
                Weft.await(held.answer);
                held.calls.add("charge");
            });
            String who = run.awaitSignal("delivered", String.class);
            run.stepDo("thank", key -> held.calls.add("thank"));
            return item + " for " + who + " " + (held == bank);
        }
    }

    private ConfigurableApplicationContext start(Class<?>... more) {
        return Apps.builder(Orders.class, Bank.class, Durability.class)
                .sources(more)
                .properties("weft.durable.enabled=true", "weft.durable.file=" + folder.resolve("runs.db"))
                .run();
    }

    /** The second deploy also puts a proxy around the workflow's bean. */
    @Test
    void shutdownFinishesTheStepAndTheRunGoesOnWithNewBeans() throws Exception {
        Bank first;
        try (var app = start()) {
            first = app.getBean(Bank.class);
            app.getBean(Orders.class).place("A");
            Apps.get(first.charging);
            app.addApplicationListener(
                    (ContextClosedEvent closing) -> first.answer.completeOnTimeout(null, 100, TimeUnit.MILLISECONDS));
        }
        assertThat(first.calls).containsExactly("charge");
        try (var app = start(Proxies.class)) {
            assertThat(AopUtils.isAopProxy(app.getBean(Orders.class))).isTrue();
            Engine engine = app.getBean(Engine.class);
            engine.signal("A", "delivered", "Ada");
            assertThat(engine.<String>result("A")).isEqualTo("tea for Ada true");
            assertThat(app.getBean(Bank.class).calls).containsExactly("thank");
        }
    }

    @Test
    void metersAndHealthFollowTheEngine() throws Exception {
        try (var app = start()) {
            MeterRegistry meters = new SimpleMeterRegistry();
            app.getBean(MeterBinder.class).bindTo(meters);
            app.getBean(Bank.class).answer.complete(null);
            Engine engine = app.getBean(Engine.class);
            engine.start("order", "A", "tea");
            engine.signal("A", "delivered", "Ada");
            engine.result("A");
            assertThat(meters.get("weft.runs").tag("status", "done").gauge().value())
                    .isEqualTo(1);
            engine.drain();
            assertThat(meters.get("weft.run.events")
                            .tags("workflow", "order", "kind", "step")
                            .counter()
                            .count())
                    .isEqualTo(2);

            // Boot 3 has the indicator's types in another package.
            Object indicator = app.getBean("weftHealthIndicator");
            Expression status = new SpelExpressionParser().parseExpression("health().status.code");
            assertThat(status.getValue(indicator)).isEqualTo("UP");
            engine.close();
            assertThat(status.getValue(indicator)).isEqualTo("DOWN");
        }
    }
}
