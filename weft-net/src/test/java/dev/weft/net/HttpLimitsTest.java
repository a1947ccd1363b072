package dev.weft.net;

import static dev.weft.net.RawClient.head;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.Weft;
import dev.weft.net.RawClient.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Bad input, and clients that ask for too much. */
@Blocking
class HttpLimitsTest extends OnEachTransport {
    private static final Duration BRIEF = Duration.ofMillis(150);
    private static final HttpHandler ECHO = request -> Response.ok().text(request.text());
    private static final String CHUNKED = "Transfer-Encoding: chunked";

    @Test
    void badRequestsGetTheirStatusAndEndTheConnection() throws IOException {
        int port = http().maxLineBytes(100)
                .maxHeaderBytes(200)
                .maxBodyBytes(10)
                .start(scope, ECHO)
                .port();
        var cases = List.of(
                entry(414, "GET /" + "a".repeat(200)),
                entry(431, "GET / HTTP/1.1\r\nA: " + "a".repeat(300)),
                entry(431, "GET / HTTP/1.1\r\n" + "A: a\r\n".repeat(100)),
                entry(413, head("POST /", "Content-Length: 11")),
                entry(413, head("POST /", "Content-Length: 11", "Expect: 100-continue")),
                entry(413, head("POST /", CHUNKED) + "6\r\n123456\r\n5\r\n12345\r\n"),
                entry(400, head("POST /", "Content-Length: 5", CHUNKED) + "0\r\n\r\n"),
                entry(400, head("POST /", "Content-Length: 1", "Content-Length: 2") + "ab"),
                entry(400, "POST / HTTP/1.0\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nab"),
                entry(400, "POST / HTTP/1.0\r\nContent-Length: 1, 2\r\n\r\nab"),
                entry(400, "POST / HTTP/1.2\r\nHost: a\r\nContent-Length: 5\r\n" + CHUNKED + "\r\n\r\n0\r\n\r\n"),
                entry(400, head("POST /", "Content-Length:")),
                entry(400, head("POST /", "Transfer-Encoding:")),
                entry(400, head("POST /", "Transfer-Encoding: chunked\u000b") + "0\r\n\r\n"),
                entry(400, head("POST /", "Content-Length: \u000b1") + "a"),
                entry(400, head("POST /", "Content-Length: 1\u000c") + "a"),
                entry(400, head("POST /", "\u000bContent-Length: 1") + "a"),
                entry(400, "POST / HTTP/1.1\r\n Content-Length: 1\r\nHost: a\r\n\r\na"),
                entry(400, head("POST /", "A: b\rContent-Length: 1") + "a"),
                entry(400, head("GET /", "No-Colon")),
                entry(400, head("POST /", CHUNKED) + "1;a\nb\r\nc\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "1;a=\"\r\nb\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "100000001\r\na\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "0x1\r\na\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "1 2\r\na\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "0\r\n\n"),
                entry(400, head("POST /", "Content-Length: +1") + "a"),
                entry(400, head("POST /", "Content-Length: -1")),
                entry(400, head("POST /", "Content-Length: 99999999999999999999")),
                entry(400, head("POST /", "Content-Length : 1") + "a"),
                entry(400, head("POST /", "Transfer-Encoding: gzip")),
                entry(501, head("POST /", "Transfer-Encoding: gzip, chunked") + "0\r\n\r\n"),
                entry(400, "POST / HTTP/1.0\r\n" + CHUNKED + "\r\n\r\n0\r\n\r\n"),
                entry(400, head("POST /", CHUNKED) + "zz\r\n"),
                entry(400, head("POST /", CHUNKED) + "1\r\nabc\r\n0\r\n\r\n"),
                entry(400, head("GET /", "A: b\nC: d")),
                entry(400, head("GET /", "A: b\0")),
                entry(400, head("GET /", "Host: second")),
                entry(400, "GET / HTTP/1.1\r\n\r\n"),
                entry(400, "nonsense\r\n\r\n"),
                entry(400, head("GET /%zz")),
                entry(400, head("GET /%1?a=1")),
                entry(400, head("GET /?a#b")),
                entry(400, head("GET *")),
                entry(400, "GET / http/1.1\r\nHost: a\r\n\r\n"),
                entry(400, "GET / HTTP/01.1\r\nHost: a\r\n\r\n"),
                entry(400, "GET / HTTP/1.+1\r\nHost: a\r\n\r\n"),
                entry(400, head("G(T /")),
                entry(413, head("POST /", CHUNKED) + ("1;" + "x".repeat(90) + "\r\na\r\n").repeat(9) + "0\r\n\r\n"),
                entry(400, head("GET relative")),
                entry(417, head("GET /", "Expect: much")),
                entry(501, head("CONNECT localhost:1")),
                entry(505, "GET / HTTP/2.0\r\n\r\n"));
        SoftAssertions all = new SoftAssertions();
        for (var each : cases) {
            try (RawClient client = new RawClient(port)) {
                Reply reply = client.send(each.getValue()).reply();
                String name = each.getValue().replace("\r", "\\r").replace("\n", "\\n");
                all.assertThat(reply.status()).as(name).isEqualTo(each.getKey());
                all.assertThat("close".equals(reply.headers().get("connection")) && client.isAtEnd())
                        .as("closed after %s", name)
                        .isTrue();
            } catch (IOException noAnswer) {
                throw new AssertionError(each.getValue(), noAnswer);
            }
        }
        all.assertAll();
        assertThat(RawClient.once(port, head("POST /", "Content-Length: 10") + "0123456789")
                        .body())
                .isEqualTo("0123456789");
    }

    @Test
    void refusalReachesAClientThatIsStillSending() throws IOException {
        int port = http().maxBodyBytes(10).start(scope, ECHO).port();
        String upload = head("POST /", "Content-Length: 8000000") + "x".repeat(8_000_000);
        assertThat(RawClient.once(port, upload).status()).isEqualTo(413);
    }

    @Test
    void requestThatEndsEarlyIsRefused() throws IOException {
        int port = serve(ECHO).port();
        for (String start : List.of("GET / HT", head("POST /", "Content-Length: 5") + "abc")) {
            try (RawClient client = new RawClient(port)) {
                client.send(start).socket.shutdownOutput();
                assertThat(client.reply().status()).isEqualTo(400);
            }
        }
    }

    @Test
    void tricklingHeadersDoNotResetTheirClock() throws Exception {
        try (RawClient client =
                new RawClient(http().headerTimeout(BRIEF).start(scope, ECHO).port())) {
            client.send("GET / HTTP/1.1\r\nA: ");
            while (client.in.available() == 0) {
                client.send("a");
                Thread.sleep(10);
            }
            assertThat(client.reply().status()).isEqualTo(408);
        }
    }

    @Test
    void idleConnectionIsClosedAndAStalledBodyRefused() throws Exception {
        HttpServer server = http().idleTimeout(BRIEF).start(scope, ECHO);
        try (RawClient stalled = sendAhead(server, head("POST /", "Content-Length: 5") + "abc");
                RawClient idle = new RawClient(server.port())) {
            assertThat(idle.isAtEnd()).isTrue();
            assertThat(stalled.reply().status()).isEqualTo(408);
        }
    }

    @Test
    void idleTimeRunsOnlyBetweenRequests() throws Exception {
        HttpServer server = http().idleTimeout(BRIEF).start(scope, request -> {
            Weft.sleep(Duration.ofMillis(Integer.parseInt(request.parameter("millis"))));
            return Response.ok();
        });
        try (RawClient client = sendAhead(server, head("GET /?millis=200") + head("GET /?millis=50"))) {
            assertThat(client.reply().status()).isEqualTo(200);
            assertThat(client.reply().status()).isEqualTo(200);
            assertThat(client.isAtEnd()).isTrue();
        }
    }

    @Test
    void connectionsPastTheLimitGet503UntilOneLeaves() throws Exception {
        HttpServer server = http().maxConnections(1).start(scope, ECHO);
        try (RawClient first = new RawClient(server.port())) {
            assertThat(first.get("/").status()).isEqualTo(200);
            assertThat(RawClient.once(server.port(), head("GET /")).status()).isEqualTo(503);
        }
        eventually(() -> server.connections() == 0);
        assertThat(RawClient.once(server.port(), head("GET /")).status()).isEqualTo(200);
    }

    @Test
    void clientThatStopsReadingIsDropped() throws Exception {
        CountDownLatch unwound = new CountDownLatch(1);
        Source<byte[]> endless = Source.of(out -> {
            try {
                while (true) {
                    out.yield(new byte[100_000]);
                }
            } finally {
                unwound.countDown();
            }
        });
        HttpServer server = http().idleTimeout(BRIEF).start(scope, request -> Response.ok().stream("a/b", endless));
        try (RawClient client = sendAhead(server, head("GET /"))) {
            unwound.await();
            eventually(() -> server.connections() == 0);
            assertThatThrownBy(client::reply).isInstanceOf(IOException.class);
        }
    }

    @Test
    void pipelinedFloodWaitsForItsAnswersToBeRead() throws Exception {
        int count = 1_000;
        AtomicLong handled = new AtomicLong();
        Response large = Response.ok().bytes("a/b", new byte[30_000]);
        HttpServer server = serve(request -> {
            handled.incrementAndGet();
            return large;
        });
        try (RawClient client = new RawClient(server.port())) {
            scope.launch(() -> Weft.blocking(() -> {
                client.send(head("GET /").repeat(count)).socket.shutdownOutput();
            }));
            assertThat(whenStalled(handled)).isLessThan(count / 2);
            assertThat(RawClient.once(server.port(), head("GET /")).status()).isEqualTo(200);
            for (int i = 0; i < count; i++) {
                assertThat(client.reply().body()).hasSize(30_000);
            }
            assertThat(client.isAtEnd()).isTrue();
        }
    }

    /** Netty would give this request the eight-byte body of a draft of WebSocket, where a proxy sees none. */
    @Test
    void onlyFramingHeadersGiveARequestABody() throws IOException {
        String draft = head("GET /", "Sec-WebSocket-Key1: a", "Sec-WebSocket-Key2: b");
        Reply reply = RawClient.once(serve(ECHO).port(), draft + head("GET /"));
        assertThat(reply.status()).isEqualTo(400);
    }
}
