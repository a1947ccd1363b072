package dev.weft.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.weft.Blocking;
import dev.weft.TimedOutException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.webclient.WebClientCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import reactor.core.publisher.Mono;

/** Drives the whole service over loopback. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShopTest {
    private static final int CROWD = 1_000;

    /** Anyone may log in, and the client has a connection for each call of the crowd. */
    static class Setting {
        @Bean
        ReactiveUserDetailsService anyone() {
            return name -> Mono.just(User.withUsername(name)
                    .password("secret")
                    .roles(name.equals("courier") ? "COURIER" : "CUSTOMER")
                    .build());
        }

        /** The default would hash each password afresh, which takes far longer than a request. */
        @Bean
        @SuppressWarnings("deprecation")
        PasswordEncoder asTheyAre() {
            return NoOpPasswordEncoder.getInstance();
        }

        @Bean
        WebClientCustomizer connections() {
            var http = reactor.netty.http.client.HttpClient.newConnection();
            return builder -> builder.clientConnector(new ReactorClientHttpConnector(http));
        }
    }

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final TestSuppliers suppliers = new TestSuppliers(3 * CROWD);
    private TestDatabase database;
    private ConfigurableApplicationContext shop;

    @BeforeAll
    void open(@TempDir Path folder) throws Exception {
        database = new TestDatabase(folder);
        start();
    }

    private void start() {
        List<String> arguments = new ArrayList<>(database.arguments);
        arguments.addAll(List.of(
                "--server.port=0",
                "--spring.lifecycle.timeout-per-shutdown-phase=5s",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--shop.suppliers=" + suppliers.address(),
                "--shop.patience=50s",
                "--shop.patience-for-reviews=50s"));
        shop = new SpringApplicationBuilder(Shop.class, Setting.class)
                .registerShutdownHook(false)
                .run(arguments.toArray(String[]::new));
    }

    @AfterAll
    void close() throws Exception {
        shop.close();
        suppliers.close();
        database.close();
    }

    private HttpRequest.Builder as(String user, String method, String path) {
        String port = shop.getEnvironment().getProperty("local.server.port");
        String credentials = Base64.getEncoder().encodeToString((user + ":secret").getBytes(StandardCharsets.UTF_8));
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, BodyPublishers.noBody())
                .header("Authorization", "Basic " + credentials);
    }

    private String answer(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }

    @Test
    void pageGathersThreeAnswers() throws Exception {
        assertThat(answer(as("ada", "GET", "/products/tea")))
                .isEqualTo("200 {\"price\":\"250\",\"stock\":\"stock\",\"reviews\":\"reviews\"}");
        assertThat(answer(as("ada", "GET", "/products/broken"))).startsWith("502");
    }

    @Test
    @Blocking
    void pageDoesWithoutSlowReviewsButNotWithoutAPrice() throws Exception {
        Suppliers calls = shop.getBean(Suppliers.class);
        Duration brief = Duration.ofMillis(50);
        Duration ample = Duration.ofMinutes(1);
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken("ada", "")));
        try {
            assertThat(new Products(calls, ample, brief).page("slow-reviews"))
                    .isEqualTo(new Products.Page("250", "stock", null));
            assertThatThrownBy(() -> new Products(calls, brief, ample).page("slow-price"))
                    .isInstanceOf(TimedOutException.class);
        } finally {
            SecurityContextHolder.clearContext();
        }
    }

    @Test
    void failedOrderLeavesNoRow() throws Exception {
        assertThat(answer(as("bob", "PUT", "/orders/b1?product=broken"))).startsWith("502");
        assertThat(answer(as("bob", "GET", "/orders"))).isEqualTo("200 ");
    }

    @Test
    void clientThatLeavesRollsItsOrderBack() throws Exception {
        var leaving =
                client.sendAsync(as("cy", "PUT", "/orders/c1?product=hanging").build(), BodyHandlers.ofString());
        assertThat(suppliers.hanging.await(20, TimeUnit.SECONDS)).isTrue();
        leaving.cancel(true);
        assertThat(suppliers.abandoned.poll(20, TimeUnit.SECONDS)).isEqualTo("price");
        assertThat(answer(as("cy", "PUT", "/orders/c1?product=cups")))
                .startsWith("200")
                .contains("cups");
        assertThat(suppliers.shipments.poll(20, TimeUnit.SECONDS)).isEqualTo("cups");
    }

    @Test
    void streamsEveryPageOfTheUsersOrders() throws Exception {
        JdbcClient jdbc = shop.getBean(JdbcClient.class);
        for (int i = 100; i < 350; i++) {
            jdbc.sql("insert into orders values (?, 'di', 'tea', ?)")
                    .params("d" + i, i)
                    .update();
        }
        List<String> lines = answer(as("di", "GET", "/orders").header("Accept", "application/x-ndjson"))
                .substring(4)
                .lines()
                .toList();
        assertThat(lines).hasSize(250).isSorted().doesNotHaveDuplicates();
        assertThat(answer(as("di", "GET", "/orders").header("Accept", "text/event-stream")))
                .startsWith("200 data:");
    }

    @Test
    @Blocking
    void orderGoesOnAfterARestart() throws Exception {
        String order = "200 {\"id\":\"a1\",\"customer\":\"ada\",\"product\":\"tea\",\"cents\":250}";
        assertThat(answer(as("ada", "PUT", "/orders/a1?product=tea"))).isEqualTo(order);
        assertThat(suppliers.shipments.poll(20, TimeUnit.SECONDS)).isEqualTo("tea");
        shop.close();
        start();

        assertThat(answer(as("ada", "PUT", "/orders/a1?product=tea"))).isEqualTo(order);
        assertThat(answer(as("eve", "PUT", "/orders/a1?product=tea"))).startsWith("409");
        assertThat(answer(as("ada", "POST", "/orders/a1/delivered?to=Ada"))).startsWith("403");
        assertThat(answer(as("courier", "POST", "/orders/a1/delivered?to=Ada"))).isEqualTo("200 tea received by Ada");
        assertThat(suppliers.shipments).isEmpty();
        assertThat(shop.getBean("weftHealthIndicator", HealthIndicator.class)
                        .health()
                        .getStatus())
                .isEqualTo(Status.UP);
        assertThat(answer(as("ada", "GET", "/actuator/metrics/weft.run.events?tag=kind:signal")))
                .startsWith("200");
        assertThat(Path.of("weft.db")).doesNotExist();
    }

    /** No supplier answers until every request is waiting for all three. */
    @Test
    void noUserOrTraceCrossesBetweenAThousandRequests() throws Exception {
        Queue<String> logged = new ConcurrentLinkedQueue<>();
        listenToProducts(logged);
        List<CompletableFuture<HttpResponse<String>>> pages = new ArrayList<>();
        for (int i = 0; i < CROWD; i++) {
            HttpRequest request = as("user" + i, "GET", "/products/crowd")
                    .header("traceparent", "00-" + traceId(i) + "-00f067aa0ba902b7-01")
                    .build();
            pages.add(client.sendAsync(request, BodyHandlers.ofString()));
        }
        Set<String> expected = new HashSet<>();
        for (int i = 0; i < CROWD; i++) {
            String own = "\"user" + i + " " + traceId(i) + "\"";
            assertThat(pages.get(i).get(40, TimeUnit.SECONDS).body())
                    .isEqualTo("{\"price\":" + own + ",\"stock\":" + own + ",\"reviews\":" + own + "}");
            expected.add(traceId(i) + " Showed crowd to user" + i);
        }
        assertThat(logged).hasSize(CROWD);
        assertThat(Set.copyOf(logged)).isEqualTo(expected);
    }

    private static String traceId(int request) {
        return "%032x".formatted(request + 1);
    }

    private static void listenToProducts(Queue<String> lines) {
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getFormattedMessage().contains("crowd")) {
                    lines.add(event.getMDCPropertyMap().get("traceId") + " " + event.getFormattedMessage());
                }
            }
        };
        appender.start();
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(Products.class);
        logger.setLevel(ch.qos.logback.classic.Level.INFO);
        logger.setAdditive(false);
        logger.addAppender(appender);
    }
}
