package dev.weft.net;

import static dev.weft.net.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.RawClient.Reply;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What goes over the wire, for clients that behave and handlers that may not. */
@Blocking
class HttpProtocolTest extends OnEachTransport {
    private static final String TEXT = "text/plain";

    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private volatile Request kept;
    private RawClient client;

    private static Source<byte[]> pieces(String... texts) {
        return Source.from(List.of(texts)).map(text -> text.getBytes(UTF_8));
    }

    @Suspends
    private Response route(Request request) throws IOException {
        return switch (request.path()) {
            case "/text" -> Response.ok().text(request.text());
            case "/echo" -> Response.ok().stream(TEXT, request.body());
            case "/stream" -> Response.ok().stream(TEXT, pieces("a", "", "b"));
            case "/counted" -> Response.ok().stream(TEXT, Long.parseLong(request.parameter("n")), pieces("ab", "cd"));
            case "/status" -> Response.of(Integer.parseInt(request.parameter("n")));
            case "/header" -> Response.ok().header(request.parameter("name"), request.parameter("value"));
            case "/fail" -> throw new IOException("secret");
            case "/refuse" -> throw new HttpException(403, "No");
            case "/null" -> null;
            case "/keep" -> {
                kept = request;
                yield Response.ok();
            }
            case "/slow" -> {
                Weft.sleep(Duration.ofMillis(30));
                yield Response.ok().text("slow");
            }
            case "/gated" ->
                Response.ok().stream(TEXT, Source.of(out -> {
                    Weft.await(gate);
                    out.yieldAll(pieces("late"));
                }));
            case "/breaks" ->
                Response.ok().stream(TEXT, Source.of(out -> {
                    out.yieldAll(pieces(request.parameters("after").toArray(String[]::new)));
                    throw new IOException("secret");
                }));
            default -> Response.ok().text(request.method() + " " + request.path() + " " + request.parameters("q"));
        };
    }

    @BeforeEach
    void connect() throws IOException {
        client = new RawClient(serve(this::route).port());
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
    }

    private void assertStillServes() throws IOException {
        assertThat(client.get("/next").body()).isEqualTo("GET /next []");
    }

    private void assertLast(Reply reply) throws IOException {
        assertThat(reply.headers()).containsEntry("connection", "close");
        assertThat(client.isAtEnd()).isTrue();
    }

    @Test
    void targetsAreDecoded() throws IOException {
        Reply reply = client.get("/a%20b+c/%E6%97%A5?q=1+2&q=%26;");
        assertThat(reply.body()).isEqualTo("GET /a b+c/日 [1 2, &;]");
        assertThat(reply.headers()).containsKey("date").containsEntry("content-type", "text/plain; charset=utf-8");
        assertThat(client.get("/à…日本?q=é").body()).isEqualTo("GET /à…日本 [é]");
        assertThat(client.get("http://localhost:1/x?q=1").body()).isEqualTo("GET /x [1]");
        assertThat(client.get("http://localhost?q=1").body()).isEqualTo("GET / [1]");
        assertThat(client.send(head("OPTIONS *")).reply().body()).isEqualTo("OPTIONS * []");
    }

    @Test
    void requestMayComeAByteAtATime() throws Exception {
        String request =
                head("POST /text", "Transfer-Encoding: chunked") + "2;x=y\r\nab\r\n1\r\nc\r\n0\r\nT: v\r\n\r\n";
        for (int i = 0; i < request.length(); i++) {
            client.send(request.substring(i, i + 1));
            Thread.sleep(1);
        }
        assertThat(client.reply().body()).isEqualTo("abc");
        client.send("\r\n");
        assertStillServes();
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() throws IOException {
        client.send(head("GET /slow") + head("POST /text", "Content-Length: 2") + "hi" + head("GET /stream"));
        assertThat(List.of(client.reply(), client.reply(), client.reply()))
                .map(Reply::body)
                .containsExactly("slow", "hi", "ab");
    }

    @Test
    void answerIsNotHeldBackByTheNextNorAHeadByItsBody() throws IOException {
        client.send(head("GET /first") + head("GET /gated"));
        assertThat(client.reply().body()).isEqualTo("GET /first []");
        assertThat(client.replyHead().status()).isEqualTo(200);
        gate.complete(null);
        assertThat(client.chunk()).asString(UTF_8).isEqualTo("late");
    }

    @Test
    void headAndEmptyStatusesHaveNoBody() throws IOException {
        assertThat(client.send(head("HEAD /x")).replyHead().headers()).containsEntry("content-length", "10");
        assertThat(client.send(head("HEAD /counted?n=4")).replyHead().headers()).containsEntry("content-length", "4");
        assertThat(client.send(head("HEAD /breaks")).replyHead().status()).isEqualTo(200);
        assertThat(client.send(head("HEAD /refuse")).replyHead().status()).isEqualTo(403);
        for (int status : new int[] {204, 304}) {
            assertThat(client.send(head("GET /status?n=" + status)).replyHead().headers())
                    .containsOnlyKeys("date");
        }
        assertStillServes();
    }

    @Test
    void oldClientsGetNoChunksAndKeepAliveOnlyOnRequest() throws IOException {
        Reply first =
                client.send("GET /x HTTP/1.0\r\nConnection: keep-alive\r\n\r\n").reply();
        assertThat(first.headers()).containsEntry("connection", "keep-alive");
        Reply streamed = client.send("GET /stream HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
                .reply();
        assertThat(streamed.body()).isEqualTo("ab");
        assertThat(streamed.headers()).doesNotContainKey("transfer-encoding");
        assertLast(streamed);
    }

    @Test
    void oldClientIsClosedByDefault() throws IOException {
        assertLast(client.send("GET / HTTP/1.0\r\n\r\n").reply());
    }

    @Test
    void clientMayAskToClose() throws IOException {
        assertLast(client.send(head("GET /", "Connection: close") + head("GET /fail"))
                .reply());
    }

    @Test
    void handlerMayAskToClose() throws IOException {
        assertLast(client.get("/header?name=Connection&value=close"));
    }

    @Test
    void continueIsSentWhenTheBodyIsWanted() throws IOException {
        for (String path : List.of("/text", "/echo")) {
            client.send(head("POST " + path, "Content-Length: 2", "Expect: 100-continue"));
            assertThat(client.replyHead().status()).isEqualTo(100);
            assertThat(client.send("hi").reply().body()).isEqualTo("hi");
        }
        Reply refused = client.send(head("POST /refuse", "Content-Length: 2", "Expect: 100-continue"))
                .reply();
        assertThat(refused.status()).isEqualTo(403);
        assertLast(refused);
    }

    @Test
    void unreadBodyIsNeverTakenForARequest() throws IOException {
        String body = head("GET /fail").repeat(5_000);
        assertThat(client.send(head("POST /keep", "Content-Length: " + body.length()) + body)
                        .reply()
                        .status())
                .isEqualTo(200);
        assertStillServes();
        assertThatThrownBy(() -> kept.bytes()).hasMessageContaining("until its response has been sent");
    }

    @Test
    void bodiesStreamBothWaysAtOnce() throws IOException {
        client.send(head("POST /echo", "Transfer-Encoding: chunked")).replyHead();
        for (String word : List.of("ping", "pong")) {
            assertThat(client.send("4\r\n" + word + "\r\n").chunk())
                    .asString(UTF_8)
                    .isEqualTo(word);
        }
        assertThat(client.send("0\r\n\r\n").chunk()).isEmpty();
        assertStillServes();
    }

    @Test
    void failuresGiveABare500AndTheConnectionGoesOn() throws Exception {
        for (String target : List.of(
                "/fail",
                "/null",
                "/breaks",
                "/counted?n=1",
                "/status?n=100",
                "/header?name=X&value=a%0D%0ASet-Cookie:+b",
                "/header?name=X&value=a%0D%0A+b",
                "/header?name=X&value=%C4%8A",
                "/header?name=X%0A&value=a",
                "/header?name=content-length&value=0")) {
            Reply reply = client.get(target);
            assertThat(reply.status()).as(target).isEqualTo(500);
            assertThat(reply.body()).isEqualTo("Internal Server Error\n");
            assertThat(failures.poll()).as(target).isNotNull();
        }
        assertStillServes();
    }

    @Test
    void chunkedBodyThatFailsIsVisiblyCutShort() throws Exception {
        client.send(head("GET /breaks?after=some")).replyHead();
        assertThat(client.chunk()).asString(UTF_8).isEqualTo("some");
        assertThat(client.isAtEnd()).isTrue();
        assertThat(failures.take()).hasRootCauseMessage("secret");
    }

    @Test
    void countedBodyThatFallsShortIsVisiblyCutShort() throws Exception {
        assertThatThrownBy(() -> client.get("/counted?n=5")).isInstanceOf(EOFException.class);
        assertThat(failures.take()).hasMessage("A response promised 5 bytes, but its source gave 4");
    }

    @Test
    void oldClientSeesAResetWhenItsBodyFails() throws Exception {
        assertThatThrownBy(() ->
                        client.send("GET /breaks?after=some HTTP/1.0\r\n\r\n").reply())
                .isInstanceOf(SocketException.class);
        assertThat(failures.take()).hasRootCauseMessage("secret");
    }
}
