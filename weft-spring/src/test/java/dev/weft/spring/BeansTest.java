package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.EnableAspectJAutoProxy;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.security.core.context.ReactiveSecurityContextHolder;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

@Blocking
class BeansTest {
    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    @EnableAspectJAutoProxy
    @Aspect
    static class Advice {
        @Bean
        ConcurrentMapCacheManager caches() {
            return new ConcurrentMapCacheManager();
        }

        @Around("execution(String *..Prices.name())")
        Object brackets(ProceedingJoinPoint call) throws Throwable {
            return "[" + call.proceed() + "]";
        }
    }

    static class Prices {
        private int lookUps;

        @Cacheable("prices")
        @Suspends
        int of(String item) {
            TestController.pause();
            return ++lookUps;
        }

        @Suspends
        String name() {
            TestController.pause();
            return "prices";
        }
    }

    @Test
    void cachesAndAspectsSeeTheRealResult() {
        try (var app = Apps.start(Advice.class, Prices.class)) {
            Prices prices = app.getBean(Prices.class);
            assertThat(Weft.call(() -> List.of(prices.of("a"), prices.of("b"), prices.of("a"))))
                    .containsExactly(1, 2, 1);
            assertThat(Weft.call(() -> prices.name())).isEqualTo("[prices]");
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    static class Jobs implements DisposableBean {
        final CountDownLatch waiting = new CountDownLatch(1);
        final CountDownLatch plainRuns = new CountDownLatch(3);
        final CountDownLatch failingRuns = new CountDownLatch(3);
        final List<String> log = new CopyOnWriteArrayList<>();

        @Scheduled(fixedRate = 1)
        @Suspends
        void endless() {
            log.add("began");
            try {
                waiting.countDown();
                Weft.sleep(Duration.ofDays(1));
            } finally {
                Weft.shield(() -> TestController.pause());
                log.add("cleaned up");
            }
        }

        @Scheduled(fixedDelay = 1)
        @Suspends
        void failing() {
            TestController.pause();
            failingRuns.countDown();
            throw new ArithmeticException();
        }

        @Scheduled(fixedDelay = 1)
        void plain() {
            if (waiting.getCount() == 0) {
                plainRuns.countDown();
            }
        }

        @Override
        public void destroy() {
            log.add("destroyed");
        }
    }

    @Test
    void scheduledMethodDelaysNoOtherAndEndsAtShutdown() throws Exception {
        Jobs jobs;
        try (var app = Apps.builder(Jobs.class)
                .properties("logging.level.org.springframework.scheduling=off")
                .run()) {
            jobs = app.getBean(Jobs.class);
            assertThat(jobs.plainRuns.await(20, TimeUnit.SECONDS)).isTrue();
            assertThat(jobs.failingRuns.await(20, TimeUnit.SECONDS)).isTrue();
        }
        assertThat(jobs.log).containsExactly("began", "cleaned up", "destroyed");
    }

    record Ping(String text) {}

    record Pong(String text) {}

    static class Listeners {
        final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

        @EventListener(condition = "#ping.text != 'ignored'")
        @Suspends
        Pong onPing(Ping ping) {
            TestController.pause();
            return new Pong(ping.text());
        }

        @EventListener
        void onPong(Pong pong) {
            heard.add(pong.text());
        }
    }

    @Test
    void listenerMayWaitWhereverTheEventIsPublished() throws Exception {
        try (var app = Apps.start(Listeners.class)) {
            BlockingQueue<String> heard = app.getBean(Listeners.class).heard;
            app.publishEvent(new Ping("ignored"));
            app.publishEvent(new Ping("thread"));
            Weft.run(scope -> app.publishEvent(new Ping("task")));
            assertThat(List.of(heard.remove(), heard.remove())).containsExactly("thread", "task");
            Mono.fromRunnable(() -> app.publishEvent(new Ping("loop")))
                    .subscribeOn(Schedulers.parallel())
                    .block();
            assertThat(heard.poll(20, TimeUnit.SECONDS)).isEqualTo("loop");
        }
    }

    @Test
    void scopeOutlastsAStopAndEndsAtShutdown() {
        Task<?> task;
        try (var app = Apps.start()) {
            app.stop();
            app.start();
            task = app.getBean(Scope.class).launch(() -> {
                try {
                    Weft.sleep(Duration.ofDays(1));
                } finally {
                    Weft.shield(() -> Weft.sleep(Duration.ofMillis(20)));
                }
            });
            assertThat(task.isDone()).isFalse();
        }
        assertThat(task.isDone()).isTrue();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableReactiveMethodSecurity
    static class ReactiveRules {}

    static class Secrets {
        @PreAuthorize("hasRole('ADMIN')")
        @Suspends
        String read() {
            return "secret";
        }
    }

    static class ReactiveSecrets {
        @PreAuthorize("hasRole('ADMIN')")
        Mono<String> read() {
            return Reactive.mono(() -> TestController.user());
        }
    }

    @Test
    void reactiveMethodSecurityIsRefusedAtStartUpAndTheAdviceWorks() {
        assertThatThrownBy(() -> Apps.builder(ReactiveRules.class, Secrets.class)
                        .properties("logging.level.org.springframework.boot.SpringApplication=off")
                        .run())
                .hasStackTraceContaining("Use @EnableMethodSecurity");
        try (var app = Apps.start(ReactiveRules.class, ReactiveSecrets.class)) {
            Mono<String> read = app.getBean(ReactiveSecrets.class).read();
            Context admin = ReactiveSecurityContextHolder.withAuthentication(
                    new TestingAuthenticationToken("ada", "", "ROLE_ADMIN"));
            assertThat(read.contextWrite(admin).block()).isEqualTo("ada");
            assertThatThrownBy(read::block)
                    .isInstanceOf(org.springframework.security.access.AccessDeniedException.class);
        }
    }
}
