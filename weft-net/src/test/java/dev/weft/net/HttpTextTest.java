package dev.weft.net;

import static dev.weft.net.RawClient.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.net.RawClient.Reply;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How hosts, targets and bodies become text. None of it depends on the transport. */
@Blocking
class HttpTextTest {
    private static final String LATIN_1 = "text/plain; charset=ISO-8859-1";

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final Scope scope = Scope.open(Dispatchers.cpu(), failures::add);
    private RawClient client;

    @Suspends
    private static Response route(Request request) {
        return switch (request.path()) {
            case "/text" -> Response.ok().text(request.text());
            case "/host" -> Response.ok().text(request.headers("host") + " " + request.target());
            case "/first" -> Response.ok().text(String.valueOf(request.parameter("q")));
            case "/before" -> Response.ok().header("Content-Type", LATIN_1).text("café");
            case "/after" -> Response.ok().text("café").header("Content-Type", LATIN_1);
            case "/either" -> {
                try {
                    yield Response.ok().text(request.text());
                } catch (HttpException refused) {
                    yield Response.ok().text(refused.status() + " " + request.bytes().length);
                }
            }
            default -> Response.ok().text(request.parameters("q").toString());
        };
    }

    @BeforeEach
    void connect() throws IOException {
        HttpServer.Builder builder = HttpServer.builder().onFailure((request, failure) -> failures.add(failure));
        client = new RawClient(builder.start(scope, HttpTextTest::route).port());
    }

    @AfterEach
    void disconnect() throws IOException {
        client.close();
        scope.close();
        scope.join();
        assertThat(failures).isEmpty();
    }

    private Reply post(String path, String header, byte[] body) throws IOException {
        client.send(head("POST " + path, header, "Content-Length: " + body.length));
        client.socket.getOutputStream().write(body);
        return client.reply();
    }

    private Reply get(String target, String host) throws IOException {
        return client.send("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                .reply();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                LATIN_1,
                "text/plain;CHARSET=\"latin1\"",
                "a/b; x=\"\\\"; charset=utf-8\"; charset=latin1 ; y=z",
                "a/b; xcharset=utf-8;; charset=latin1"
            })
    void bodyIsDecodedInItsDeclaredCharset(String type) throws IOException {
        assertThat(post("/text", "Content-Type: " + type, "café".getBytes(ISO_8859_1))
                        .body())
                .isEqualTo("café");
    }

    @Test
    void bodyIsUtf8UnlessDeclaredOtherwise() throws IOException {
        assertThat(post("/text", "Content-Type: text/plain", "日本".getBytes(UTF_8))
                        .body())
                .isEqualTo("日本");
        assertThat(post("/text", "Content-Type: a/b; charset=utf-16", "日本".getBytes(UTF_16))
                        .body())
                .isEqualTo("日本");
        String escapes = "Content-Type: a/b; x=\"" + "a\\\"".repeat(9_000) + "\"";
        assertThat(post("/text", escapes, "日本".getBytes(UTF_8)).body()).isEqualTo("日本");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Content-Type: a/b; charset=klingon",
                "Content-Type: a/b; charset=",
                "Content-Type: a/b; charset=\"utf-8",
                "Content-Encoding: gzip"
            })
    void bodyThatCannotBeDecodedGets415AndStaysReadable(String header) throws IOException {
        assertThat(post("/text", header, new byte[3]).status()).isEqualTo(415);
        assertThat(post("/either", header, new byte[3]).body()).isEqualTo("415 3");
    }

    @Test
    void bytesThatAreNotInTheCharsetAreRefusedNotReplaced() throws IOException {
        assertThat(post("/text", "Content-Type: text/plain", "café".getBytes(ISO_8859_1))
                        .body())
                .isEqualTo("The body is not valid UTF-8\n");
        assertThat(client.get("/caf%E9").status()).isEqualTo(400);
        assertThat(client.get("/?q=caf%E9").body()).isEqualTo("The parameter q is not valid UTF-8\n");
        assertThat(client.get("/first?q=a&q=caf%E9").body()).isEqualTo("a");
    }

    @Test
    void responseIsEncodedInItsDeclaredCharset() throws IOException {
        for (String path : List.of("/before", "/after")) {
            assertThat(client.send(head("GET " + path)).replyHead().headers()).containsEntry("content-length", "4");
            assertThat(client.in.readNBytes(4)).asString(ISO_8859_1).isEqualTo("café");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Response.ok().header("Content-Type", LATIN_1).text("日本"))
                .withMessageContaining("ISO-8859-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            q=100% [100%]
            q=%zz%4 [%zz%4]
            q=%%41%é [%A%é]
            q=5%+off '[5% off]'
            q=%2B=|[]{} [+=|[]{}]
            %=%&%FF=%FF&%71=1 [1]
            &&q&q=&qq=1& '[, ]'
            """)
    void queryIsReadAsBrowsersWriteIt(String query, String values) throws IOException {
        assertThat(client.get("/?" + query).body()).isEqualTo(values);
    }

    @Test
    void absoluteTargetsHostWins() throws IOException {
        assertThat(get("HTTP://real.test:81/host?a", "other.test").body()).isEqualTo("[real.test:81] /host?a");
        assertThat(client.send("GET http://[::1]/host HTTP/1.0\r\n\r\n").reply().body())
                .isEqualTo("[[::1]] /host");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "a",
                "A-b_c.test.:8080",
                "a:",
                "127.0.0.1:1",
                "[::1]",
                "[::ffff:1.2.3.4]:1",
                "[fe80::1%25eth0]",
                "caf%C3%A9"
            })
    void validHostIsPassedOn(String host) throws IOException {
        assertThat(get("/host", host).body()).isEqualTo("[" + host + "] /host");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a b",
                "a, b",
                "user@a",
                "a/b",
                "a?b",
                "a#b",
                "a\\b",
                "<a>",
                "é",
                "a%",
                ":80",
                "a:b",
                "a:-1",
                "a:1:2",
                "::1",
                "[::1",
                "[]",
                "[a]",
                "[::1]a",
                "[::1%a/b]",
                "a\r\n b"
            })
    void invalidHostGets400EvenBesideAnAbsoluteTarget(String host) throws IOException {
        assertThat(RawClient.once(client.socket.getPort(), "GET http://a/ HTTP/1.1\r\nHost: " + host + "\r\n\r\n")
                        .status())
                .isEqualTo(400);
        assertThat(get("/host", host).status()).isEqualTo(400);
    }

    @ParameterizedTest
    @ValueSource(strings = {"http://user@a/", "http:///host", "http://:80/", "http://a:b/", "http://a#b/", "ftp://a/"})
    void absoluteTargetWithAnInvalidHostGets400(String target) throws IOException {
        assertThat(get(target, "a").status()).isEqualTo(400);
    }
}
