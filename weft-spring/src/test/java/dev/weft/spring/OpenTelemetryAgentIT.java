package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Dispatchers;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.instrumentation.annotations.WithSpan;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;

/** The profile {@code agent} runs this under the OpenTelemetry agent, which makes every span here. */
class OpenTelemetryAgentIT {
    private static final String CALLER = "00f067aa0ba902b7";
    private static final int REQUESTS = 50;

    /** The agent's spans show their parent only in their text. */
    private static final Pattern PARENT = Pattern.compile("parentSpanContext=[^}]*?spanId=(\\w+)");

    @RestController
    @EnableAutoConfiguration(
            excludeName =
                    "org.springframework.boot.tomcat.autoconfigure.reactive.TomcatReactiveWebServerAutoConfiguration")
    static class Traced {
        private final WebClient client = WebClient.create();
        private final Environment environment;

        Traced(Environment environment) {
            this.environment = environment;
        }

        /** Answers with the trace that the downstream call was in. */
        @GetMapping("/page")
        @Suspends
        String page() {
            Span request = Span.current();
            assertThat(parentOf(request)).isEqualTo(CALLER);
            Weft.sleep(Duration.ofMillis(5));
            assertThat(outer(request).isRecording()).isFalse();
            Weft.sleep(Duration.ofMillis(5));
            assertThat(idOf(Span.current())).isEqualTo(idOf(request));
            return Reactive.await(
                    client.get().uri(address(environment, "/trace")).retrieve().bodyToMono(String.class));
        }

        @GetMapping("/trace")
        String trace(@RequestHeader String traceparent) {
            return traceparent.split("-", -1)[1];
        }

        @WithSpan
        @Suspends
        Span outer(Span parent) {
            Span own = Span.current();
            Weft.scope(scope -> {
                scope.launch(() -> inner(own));
                Weft.on(Dispatchers.limited(Dispatchers.io(), 1), () -> inner(own));
            });
            return waitInside(own, parent);
        }

        @WithSpan
        @Suspends
        static void inner(Span parent) {
            waitInside(Span.current(), parent);
        }

        @Suspends
        private static Span waitInside(Span own, Span parent) {
            assertThat(parentOf(own)).isEqualTo(idOf(parent));
            Weft.sleep(Duration.ofMillis(5));
            assertThat(Weft.blocking(() -> idOf(Span.current()))).isEqualTo(idOf(own));
            assertThat(own.isRecording()).isTrue();
            return own;
        }
    }

    private static String idOf(Span span) {
        return span.getSpanContext().getSpanId();
    }

    private static String parentOf(Span span) {
        Matcher parent = PARENT.matcher(span.toString());
        assertThat(parent.find()).as("a parent in %s", span).isTrue();
        return parent.group(1);
    }

    private static URI address(Environment environment, String path) {
        return URI.create("http://127.0.0.1:" + environment.getProperty("local.server.port") + path);
    }

    @ParameterizedTest
    @EnumSource(names = {"REACTIVE", "SERVLET"})
    void withSpanCoversTheWholeCallUnderTheRightParent(WebApplicationType stack) throws Exception {
        try (var app = new SpringApplicationBuilder(Traced.class)
                .web(stack)
                .properties("weft.durable.enabled=false", "server.shutdown=immediate")
                .registerShutdownHook(false)
                .run()) {
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            List<CompletableFuture<String>> traces = new ArrayList<>();
            for (int i = 1; i <= REQUESTS; i++) {
                HttpRequest request = HttpRequest.newBuilder(address(app.getEnvironment(), "/page"))
                        .header("traceparent", "00-%032x-%s-01".formatted(i, CALLER))
                        .build();
                traces.add(client.sendAsync(request, BodyHandlers.ofString()).thenApply(response -> response.body()));
            }
            for (int i = 1; i <= REQUESTS; i++) {
                assertThat(Apps.get(traces.get(i - 1))).isEqualTo("%032x".formatted(i));
            }
        }
    }
}
