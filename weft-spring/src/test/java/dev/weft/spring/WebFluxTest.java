package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.result.view.RedirectView;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

class WebFluxTest extends HandlerContract {
    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration(
            excludeName =
                    "org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration")
    @EnableMethodSecurity
    @RestController
    static class App {
        @Bean
        ReactiveUserDetailsService accounts() {
            return name -> Mono.just(user(name));
        }

        @Bean
        SecurityWebFilterChain security(ServerHttpSecurity http) {
            return http.csrf(csrf -> csrf.disable())
                    .authorizeExchange(all -> all.anyExchange().permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }

        @Bean
        org.springframework.web.reactive.result.view.ViewResolver redirects() {
            return (name, locale) -> Mono.just(new RedirectView(name.replace("redirect:", "")));
        }

        @Bean
        WebFilter tenant() {
            return (exchange, chain) -> chain.filter(exchange).contextWrite(Context.of("tenant", "north"));
        }

        final Sinks.Empty<Void> gate = Sinks.empty();
        final CompletableFuture<Void> atGate = new CompletableFuture<>();

        @Bean
        WebFilter gated() {
            return (exchange, chain) -> exchange.getRequest().getQueryParams().containsKey("gated")
                    ? gate.asMono().doOnRequest(count -> atGate.complete(null)).then(chain.filter(exchange))
                    : chain.filter(exchange);
        }

        @GetMapping("/open-gate")
        @Suspends
        String openGate() {
            MDC.put("note", "the opener's");
            gate.tryEmitEmpty().orThrow();
            return MDC.get("note");
        }

        @GetMapping("/note")
        @Suspends
        String note() {
            return String.valueOf(MDC.get("note"));
        }

        @GetMapping("/tenant")
        @Suspends
        String tenantOfRequest() {
            TestController.pause();
            return Reactive.await(Mono.deferContextual(context -> Mono.just(context.<String>get("tenant"))));
        }

        @GetMapping("/by-hand")
        @Suspends
        Mono<Void> byHand(ServerHttpResponse response) {
            TestController.pause();
            return response.writeWith(Mono.just(response.bufferFactory().wrap(new byte[] {'h', 'i'})));
        }

        @PostMapping("/sum")
        @Suspends
        int sum(@RequestBody Source<TestController.Item> items) {
            return items.reduce(0, (total, item) -> total + item.count());
        }
    }

    @Override
    SpringApplicationBuilder application() {
        SpringApplicationBuilder builder = new SpringApplicationBuilder(App.class).web(WebApplicationType.REACTIVE);
        // Boot 3 has no separate configuration for Tomcat to exclude, but it takes any server that it is given.
        String netty = "org.springframework.boot.web.embedded.netty.NettyReactiveWebServerFactory";
        return ClassUtils.isPresent(netty, null) ? builder.sources(ClassUtils.resolveClassName(netty, null)) : builder;
    }

    @Test
    void disconnectingCancelsTheTask() throws Exception {
        try (Socket socket = open("/forever")) {
            assertThat(nextEvent()).isEqualTo("waiting");
            assertThat(socket.isConnected()).isTrue();
            assertThat(Weft.dump().toString()).contains("TestController.forever");
        }
        assertThat(nextEvent()).isEqualTo("cancelled");
    }

    /** The first request's filters go on inside the second one's task. */
    @Test
    void handlerInheritsNothingFromATaskThatLetItsRequestGoOn() throws Exception {
        var gated = client.sendAsync(request("/note?gated").build(), BodyHandlers.ofString());
        Apps.get(app.getBean(App.class).atGate);
        assertThat(answer(request("/open-gate"))).isEqualTo("200 the opener's");
        assertThat(Apps.get(gated).body()).isEqualTo("null");
    }

    @Test
    void handlerHasTheRequestsContext() throws Exception {
        assertThat(answer(request("/tenant"))).isEqualTo("200 north");
    }

    @Test
    void handlerMayWriteTheResponseItself() throws Exception {
        assertThat(answer(request("/by-hand"))).isEqualTo("200 hi");
    }

    @Test
    void bodyMayBeASource() throws Exception {
        String lines = "{\"name\":\"a\",\"count\":1}\n{\"name\":\"b\",\"count\":2}\n";
        assertThat(answer(request("/sum")
                        .header("Content-Type", "application/x-ndjson")
                        .POST(BodyPublishers.ofString(lines))))
                .isEqualTo("200 3");
    }

    @RestControllerAdvice
    static class WaitingAdvice {
        @ExceptionHandler
        @Suspends
        String onFailure(IllegalStateException failure) {
            return "never";
        }
    }

    @Test
    void suspendingExceptionHandlerIsRefusedAtStartUp() {
        assertThatThrownBy(() -> new SpringApplicationBuilder(WaitingAdvice.class, App.class)
                        .web(WebApplicationType.REACTIVE)
                        .properties(
                                "weft.durable.enabled=false",
                                "logging.level.org.springframework.boot.SpringApplication=off")
                        .run())
                .hasStackTraceContaining("onFailure cannot be both @Suspends and @ExceptionHandler");
    }
}
