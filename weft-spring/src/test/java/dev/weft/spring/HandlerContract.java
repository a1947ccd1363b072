package dev.weft.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Task;
import dev.weft.Weft;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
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
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.MDC;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;

/** What holds for suspending handlers on either web stack, checked over loopback against a real server. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
abstract class HandlerContract {
    final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    ConfigurableApplicationContext app;
    TestController controller;
    private int port;

    /** The default would hash each password afresh, which takes far longer than a request. */
    static class Passwords {
        @Bean
        @SuppressWarnings("deprecation")
        PasswordEncoder asTheyAre() {
            return NoOpPasswordEncoder.getInstance();
        }
    }

    abstract SpringApplicationBuilder application();

    @BeforeAll
    void start(@TempDir Path folder) {
        app = application()
                .sources(Passwords.class, TestController.class, TestController.Advice.class, TestController.Pages.class)
                .properties(
                        "server.shutdown=immediate",
                        "server.tomcat.accept-count=" + TestController.CROWD,
                        "weft.durable.file=" + folder.resolve("runs.db"),
                        "management.endpoint.health.show-details=always",
                        "management.endpoints.web.exposure.include=*")
                .registerShutdownHook(false)
                .run();
        controller = (TestController) AopProxyUtils.getSingletonTarget(app.getBean(TestController.class));
        port = app.getEnvironment().getRequiredProperty("local.server.port", int.class);
    }

    @AfterAll
    void stop() {
        app.close();
    }

    /** Anyone may log in, and ada is the administrator. */
    static UserDetails user(String name) {
        return User.withUsername(name)
                .password("pw")
                .roles(name.equals("ada") ? "ADMIN" : "USER")
                .build();
    }

    HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private HttpRequest.Builder as(String user, String path) {
        String credentials = Base64.getEncoder().encodeToString((user + ":pw").getBytes(StandardCharsets.UTF_8));
        return request(path).header("Authorization", "Basic " + credentials);
    }

    private HttpRequest.Builder post(String path, String json) {
        return request(path)
                .header("Content-Type", "application/json")
                .header("X-Tag", "t")
                .POST(BodyPublishers.ofString(json));
    }

    HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
        return client.send(request.build(), BodyHandlers.ofString());
    }

    String answer(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = send(request);
        return (response.statusCode() + " " + response.body()).strip();
    }

    Socket open(String path) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.getOutputStream()
                .write(("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n").getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    String nextEvent() throws InterruptedException {
        return controller.events.poll(20, TimeUnit.SECONDS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /where                       | 200 weft-cpu true
            /model?name=%20tea%20&count=2 | 200 tea2corner
            /double                      | 200 -2.5
            /null                        | 200
            /void                        | 202
            /created?fail=false          | 201 made
            /created?fail=true           | 200 handled
            /checked                     | 502 disk in checked
            /advice                      | 501 not ever
            /mono                        | 200 {"name":"late","count":1}
            """)
    void answersAsAPlainHandlerWould(String path, String expected) throws Exception {
        assertThat(answer(request(path))).isEqualTo(expected);
    }

    @Test
    void bindsArgumentsAndWritesAnEntity() throws Exception {
        HttpResponse<String> response = send(post("/items/top?copies=2", "{\"name\":\"tea\",\"count\":3}"));
        assertThat(response.statusCode()).isEqualTo(201);
        assertThat(response.headers().firstValue("Location")).contains("/items/top");
        assertThat(response.headers().firstValue("X-Tag")).contains("t");
        assertThat(response.body()).isEqualTo("[{\"name\":\"tea\",\"count\":3},{\"name\":\"tea\",\"count\":3}]");
    }

    @Test
    void refusesBadRequests() throws Exception {
        String tea = "{\"name\":\"tea\",\"count\":3}";
        assertThat(answer(post("/valid", tea))).isEqualTo("200 " + tea);
        assertThat(answer(post("/valid", "{\"name\":\"\",\"count\":3}"))).startsWith("400");
        assertThat(answer(post("/items/top?copies=0", tea))).startsWith("400");
        assertThat(answer(post("/items/top?copies=many", tea))).startsWith("400");
        assertThat(answer(post("/items/top?copies=1", "{"))).startsWith("400");
        assertThat(answer(request("/gone"))).startsWith("410");
    }

    @Test
    void actuatorShowsTasksTheEngineAndTheScheduler() throws Exception {
        Task<?> task = app.getBean(Scope.class).launch("night watch", () -> Weft.sleep(Duration.ofDays(1)));
        assertThat(answer(request("/actuator/taskdump"))).startsWith("200").contains("night watch");
        task.cancel();
        assertThat(answer(request("/actuator/health/weft"))).startsWith("200").contains("\"UP\"", "\"runs\"");
        assertThat(answer(request("/actuator/metrics/weft.scheduler.parallelism")))
                .contains("\"value\":" + Runtime.getRuntime().availableProcessors());
    }

    @Test
    void resolvesAView() throws Exception {
        assertThat(send(request("/redirect")).headers().firstValue("Location").orElseThrow())
                .endsWith("/where");
    }

    @Test
    void appliesMethodSecurityUnderTheProxy() throws Exception {
        assertThat(answer(as("ada", "/admin"))).isEqualTo("200 ada ada false");
        assertThat(answer(as("bob", "/admin"))).startsWith("403");
        assertThat(answer(request("/admin"))).startsWith("401");
    }

    @Test
    void aThousandRequestsHoldNoThreadAndShareNoUserOrTrace() throws Exception {
        int before = Thread.getAllStackTraces().size();
        List<CompletableFuture<HttpResponse<String>>> responses = new ArrayList<>();
        for (int i = 1; i <= TestController.CROWD; i++) {
            HttpRequest request = as("user" + i, "/crowd?note=" + i)
                    .header("traceparent", "00-%032x-00f067aa0ba902b7-01".formatted(i))
                    .build();
            responses.add(client.sendAsync(request, BodyHandlers.ofString()));
        }
        for (int i = 1; i <= TestController.CROWD; i++) {
            assertThat(Apps.get(responses.get(i - 1)).body().split(",", -1))
                    .hasSize(4)
                    .containsOnly("user%d %<032x %<032x %<d".formatted(i));
        }
        assertThat(controller.threadsOfCrowd).isBetween(1, before + TestController.CROWD / 4);
        assertThat(CompletableFuture.supplyAsync(MDC::getCopyOfContextMap, Dispatchers.cpu())
                        .join())
                .isNullOrEmpty();
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void shutdownWaitsForAStreamToUnwind() throws Exception {
        try (Socket socket = open("/lingering")) {
            assertThat(socket.getInputStream().read()).isPositive();
            app.close();
        }
        assertThat(controller.events).containsExactly("cleaned up", "destroyed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/lines", "/later-lines"})
    void streamsASourceAsItsUser(String path) throws Exception {
        String first = "{\"name\":\"bob\",\"count\":0}";
        String second = "{\"name\":\"bob\",\"count\":1}";
        assertThat(send(as("bob", path).header("Accept", "application/x-ndjson"))
                        .body())
                .isEqualTo(first + "\n" + second + "\n");
        assertThat(send(as("bob", path).header("Accept", "text/event-stream"))
                        .body()
                        .replace("data: ", "data:"))
                .isEqualTo("data:" + first + "\n\ndata:" + second + "\n\n");
        assertThat(send(as("bob", path).header("Accept", "application/json")).body())
                .isEqualTo("[" + first + "," + second + "]");
    }

    /** The source has no end, so only back-pressure can make it stand still. */
    @Test
    void streamWaitsForItsClientAndEndsWithIt() throws Exception {
        try (Socket socket = open("/endless")) {
            assertThat(socket.getInputStream().read()).isPositive();
            for (int seen = -1; seen != controller.produced.get(); Thread.sleep(200)) {
                seen = controller.produced.get();
                assertThat(seen).isLessThan(5_000);
            }
        }
        assertThat(nextEvent()).isEqualTo("closed");
    }
}
