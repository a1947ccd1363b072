package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** curl and the JDK's client, with and without TLS. */
@Blocking
class RealClientsTest extends OnEachTransport {
    private static final byte[] DATA = randomBytes(300_000);
    private static final String BINARY = "application/octet-stream";

    @TempDir
    Path dir;

    private final CountDownLatch hanging = new CountDownLatch(1);
    private final CountDownLatch unwound = new CountDownLatch(1);
    private Certificate certificate;
    private Path file;

    @BeforeEach
    void prepare() throws Exception {
        certificate = Certificate.localhost();
        file = Files.write(dir.resolve("data file"), DATA);
    }

    @Suspends
    private Response route(Request request) {
        return switch (request.path()) {
            case "/copy" -> Response.ok().bytes(BINARY, request.bytes());
            case "/chunks" -> Response.ok().stream(BINARY, AsyncFile.chunks(file));
            case "/file" -> Response.ok().file(BINARY, file);
            case "/part" -> Response.ok().file(BINARY, file, 10, 100_000);
            case "/none" -> Response.ok().file(BINARY, file, DATA.length, 0);
            case "/breaks" ->
                Response.ok().stream(BINARY, Source.of(out -> {
                    out.yield(DATA);
                    throw new HttpException(500, "Broken");
                }));
            case "/hang" -> {
                try {
                    hanging.countDown();
                    Weft.sleep(Duration.ofHours(1));
                    yield Response.ok();
                } finally {
                    unwound.countDown();
                }
            }
            default -> Response.ok().file(BINARY, dir);
        };
    }

    private String start(String scheme) throws IOException {
        HttpServer.Builder builder = scheme.equals("https") ? http().tls(certificate.server()) : http();
        return scheme + "://localhost:" + builder.start(scope, this::route).port();
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void jdkClient(String scheme) throws Exception {
        String base = start(scheme);
        HttpClient client =
                HttpClient.newBuilder().sslContext(certificate.trusting()).build();
        var bytes = BodyHandlers.ofByteArray();
        assertThat(client.send(to(base + "/file").build(), bytes).body()).isEqualTo(DATA);
        assertThat(client.send(to(base + "/chunks").build(), bytes).body()).isEqualTo(DATA);
        assertThat(client.send(to(base + "/part").build(), bytes).body())
                .isEqualTo(Arrays.copyOfRange(DATA, 10, 100_010));
        assertThat(client.send(to(base + "/none").build(), bytes).body()).isEmpty();
        assertThat(client.send(to(base + "/directory").build(), bytes).statusCode())
                .isEqualTo(404);
        for (var upload : List.of(
                BodyPublishers.ofByteArray(DATA),
                BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(DATA)),
                BodyPublishers.fromPublisher(
                        AsyncFile.chunks(file).map(ByteBuffer::wrap).toPublisher()))) {
            assertThat(client.send(
                                    to(base + "/copy")
                                            .expectContinue(true)
                                            .POST(upload)
                                            .build(),
                                    bytes)
                            .body())
                    .isEqualTo(DATA);
        }
        assertThatThrownBy(() -> client.send(to(base + "/breaks").build(), bytes))
                .isInstanceOf(IOException.class);
    }

    private static HttpRequest.Builder to(String url) {
        return HttpRequest.newBuilder(URI.create(url));
    }

    @ParameterizedTest
    @ValueSource(strings = {"http", "https"})
    void curl(String scheme) throws Exception {
        String base = start(scheme);
        assertThat(curl(0, base + "/file")).isEqualTo(DATA);
        assertThat(curl(0, "--http1.0", base + "/chunks")).isEqualTo(DATA);
        assertThat(curl(0, "--data-binary", "@" + file, base + "/copy")).isEqualTo(DATA);
        assertThat(curl(0, "--head", base + "/file")).asString(UTF_8).contains("content-length: " + DATA.length);
        assertThat(curl(0, "-w", "%{num_connects}", base + "/none", base + "/none"))
                .asString(UTF_8)
                .isEqualTo("10");
        int partialFile = 18;
        curl(partialFile, base + "/breaks");
        Process impatient = startCurl(base + "/hang");
        try {
            hanging.await();
        } finally {
            impatient.destroy();
        }
        unwound.await();
    }

    private Process startCurl(String... arguments) throws IOException {
        var command =
                new ArrayList<>(List.of("curl", "-q", "-sS", "--noproxy", "*", "--cacert", "" + certificate.chain()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).start();
    }

    private byte[] curl(int status, String... arguments) throws Exception {
        Process curl = startCurl(arguments);
        byte[] output = curl.getInputStream().readAllBytes();
        String errors = new String(curl.getErrorStream().readAllBytes(), UTF_8);
        assertThat(curl.waitFor()).as("%s: %s", List.of(arguments), errors).isEqualTo(status);
        return output;
    }
}
