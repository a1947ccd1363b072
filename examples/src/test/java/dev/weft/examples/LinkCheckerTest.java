package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weft.RetryPolicy;
import dev.weft.Weft;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LinkCheckerTest {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> testOver = new CompletableFuture<>();
    private final List<String> requested = new CopyOnWriteArrayList<>();
    private final ByteArrayOutputStream progress = new ByteArrayOutputStream();
    private HttpServer server;
    private String site;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.start();
        site = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        testOver.complete(null);
        server.stop(0);
        threads.shutdown();
    }

    private void serve(Map<String, String> pages) {
        server.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getPath();
            requested.add(path);
            reply(exchange, pages.containsKey(path) ? 200 : 404, pages.getOrDefault(path, "<a href=/in-error-page>"));
        });
    }

    private static void reply(HttpExchange exchange, int status, String html) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html; charset=utf-8");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(html.getBytes(UTF_8));
        }
    }

    private Map<String, String> check(String path, int concurrency, Duration timeout) {
        RetryPolicy retries = RetryPolicy.attempts(3).backoff(Duration.ZERO, Duration.ZERO);
        var checker = new LinkChecker(URI.create(site + path), concurrency, timeout, retries);
        return Weft.call(() -> checker.check(new PrintStream(progress, true, UTF_8)));
    }

    @Test
    void visitsEachPageOnceAndNamesWhereABrokenLinkIs() {
        serve(Map.of(
                "/",
                "<A HREF='docs/a b.html#top'>a</A> <a href=\"mailto:x@example.org\"> <!-- <a href=/old> -->"
                        + " <a href=\"javascript:go('a', é | 1)\"> <a href=\"#top\">",
                "/docs/a b.html",
                "<a href=\"../\">home</a>\r\n<img alt=x src=gone.png> <a href=\"文書\">",
                "/docs/文書",
                "fine"));
        assertThat(check("/", 4, Duration.ofMinutes(1)))
                .isEqualTo(Map.of(site + "/docs/gone.png", "HTTP 404 (on " + site + "/docs/a%20b.html)"));
        assertThat(requested).containsExactlyInAnyOrder("/", "/docs/a b.html", "/docs/gone.png", "/docs/文書");
        assertThat(progress.toString(UTF_8).strip()).endsWith("4 of 4 checked, 1 broken");
    }

    @Test
    void retriesServerErrors() {
        serve(Map.of("/", "<a href=/flaky><a href=/down>"));
        var flaky = new AtomicInteger();
        var down = new AtomicInteger();
        server.createContext("/flaky", exchange -> reply(exchange, flaky.incrementAndGet() < 3 ? 503 : 200, ""));
        server.createContext("/down", exchange -> reply(exchange, 500, "attempt " + down.incrementAndGet()));
        assertThat(check("/", 4, Duration.ofMinutes(1))).containsOnlyKeys(site + "/down");
        assertThat(down).hasValue(3);
    }

    @Test
    void givesUpOnAServerThatStalls() {
        server.createContext("/silent", exchange -> testOver.join());
        server.createContext("/half", exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
            testOver.join();
        });
        for (String path : List.of("/silent", "/half")) {
            assertThat(check(path, 1, Duration.ofMillis(100))).isEqualTo(Map.of(site + path, "Timed out after PT0.1S"));
        }
    }

    @Test
    void keepsSoManyRequestsOpenAndNoMore() {
        serve(Map.of(
                "/",
                IntStream.range(0, 30).mapToObj(n -> "<a href=/page/" + n + ">").collect(Collectors.joining())));
        var three = new Phaser(3);
        var open = new AtomicInteger();
        var most = new AtomicInteger();
        server.createContext("/page", exchange -> {
            most.accumulateAndGet(open.incrementAndGet(), Math::max);
            three.arriveAndAwaitAdvance();
            open.decrementAndGet();
            reply(exchange, 200, "");
        });
        assertThat(check("/", 3, Duration.ofMinutes(1))).isEmpty();
        assertThat(most).hasValue(3);
    }

    @Test
    void exitStatusTellsTheOutcome() {
        serve(Map.of("/", "fine"));
        var out = new PrintStream(progress, true, UTF_8);
        assertThat(LinkChecker.run(new String[] {site}, out, out)).isZero();
        assertThat(LinkChecker.run(new String[] {site + "/gone"}, out, out)).isEqualTo(1);
        assertThat(LinkChecker.run(new String[] {"not a url"}, out, out)).isEqualTo(2);
    }
}
