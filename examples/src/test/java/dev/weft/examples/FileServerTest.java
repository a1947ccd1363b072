package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.net.HttpServer;
import dev.weft.net.Response;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Blocking
class FileServerTest {
    private static final String MODIFIED = "Sun, 02 Jan 2000 03:04:05 GMT";
    private static final String EARLIER = "Sun, 02 Jan 2000 03:04:04 GMT";

    private record Reply(int status, List<String> head, String body) {
        String header(String name) {
            return head.stream()
                    .filter(line -> line.regionMatches(true, 0, name + ": ", 0, name.length() + 2))
                    .map(line -> line.substring(name.length() + 2))
                    .findFirst()
                    .orElse(null);
        }
    }

    @TempDir
    Path outside;

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final Scope scope = Scope.open(Dispatchers.cpu(), failures::add);
    private Path root;
    private HttpServer server;

    @BeforeEach
    void start() throws IOException {
        root = Files.createDirectory(outside.resolve("site"));
        Path digits = Files.writeString(root.resolve("digits.txt"), "0123456789");
        Files.setLastModifiedTime(digits, FileTime.from(Instant.parse("2000-01-02T03:04:05.678Z")));
        Path secret = Files.writeString(outside.resolve("site-secret"), "secret");
        Files.createSymbolicLink(root.resolve("out"), secret);
        Files.createSymbolicLink(root.resolve("up"), outside);
        Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
        Files.createSymbolicLink(root.resolve("in.css"), digits);
        server = HttpServer.builder()
                .onFailure((request, failure) -> failures.add(failure))
                .start(scope, new FileServer(root));
    }

    @AfterEach
    void stop() {
        scope.close();
        scope.join();
        assertThat(failures).isEmpty();
    }

    private Reply send(String methodAndTarget, String... headers) throws IOException {
        try (Socket socket = new Socket(server.address().getAddress(), server.port())) {
            String request = methodAndTarget + " HTTP/1.0\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Reply(
                    Integer.parseInt(parts[0].substring(9, 12)),
                    parts[0].lines().toList(),
                    parts[1]);
        }
    }

    @Test
    void servesFilesWithTheirTypes() throws IOException {
        Reply reply = send("GET /digits.txt?v=1");
        assertThat(reply.body()).isEqualTo("0123456789");
        assertThat(reply.header("Content-Type")).isEqualTo("text/plain; charset=utf-8");
        assertThat(reply.header("Last-Modified")).isEqualTo(MODIFIED);
        assertThat(send("GET /in.css").header("Content-Type")).startsWith("text/css");
        Files.createFile(root.resolve("html"));
        assertThat(send("GET /html").header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(send("DELETE /digits.txt").status()).isEqualTo(405);
    }

    @Test
    void headHasTheLengthAndNoBody() throws IOException {
        Reply reply = send("HEAD /digits.txt");
        assertThat(reply.header("Content-Length")).isEqualTo("10");
        assertThat(reply.body()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2-4                     | 206 | 234        | bytes 2-4/10
            7-                      | 206 | 789        | bytes 7-9/10
            -2                      | 206 | 89         | bytes 8-9/10
            -99                     | 206 | 0123456789 | bytes 0-9/10
            9-99999999999999999999  | 206 | 9          | bytes 9-9/10
            10-                     | 416 | ''         | bytes */10
            20-30                   | 416 | ''         | bytes */10
            -0                      | 416 | ''         | bytes */10
            4-2                     | 200 | 0123456789 |
            0-1,3-4                 | 200 | 0123456789 |
            """)
    void ranges(String range, int status, String body, String contentRange) throws IOException {
        Reply reply = send("GET /digits.txt", "Range: bytes=" + range);
        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.body()).isEqualTo(body);
        assertThat(reply.header("Content-Range")).isEqualTo(contentRange);
    }

    @Test
    void conditions() throws IOException {
        String tag = send("HEAD /digits.txt").header("ETag");
        assertThat(statusWith("If-None-Match: \"other\", W/" + tag)).isEqualTo(304);
        assertThat(statusWith("If-None-Match: \"other\"", "If-Modified-Since: " + MODIFIED))
                .isEqualTo(200);
        assertThat(statusWith("If-Modified-Since: " + MODIFIED)).isEqualTo(304);
        assertThat(statusWith("If-Modified-Since: " + EARLIER)).isEqualTo(200);
        assertThat(statusWith("If-Modified-Since: yesterday")).isEqualTo(200);
        assertThat(statusWith("If-Match: " + tag)).isEqualTo(200);
        assertThat(statusWith("If-Match: W/" + tag)).isEqualTo(412);
        assertThat(statusWith("If-Unmodified-Since: " + EARLIER)).isEqualTo(412);
        assertThat(statusWith("Range: bytes=0-0", "If-Range: " + tag)).isEqualTo(206);
        assertThat(statusWith("Range: bytes=0-0", "If-Range: " + EARLIER)).isEqualTo(200);
        Files.writeString(root.resolve("digits.txt"), "9876543210");
        assertThat(statusWith("If-None-Match: " + tag)).isEqualTo(200);
    }

    private int statusWith(String... headers) throws IOException {
        return send("GET /digits.txt", headers).status();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/../site-secret", "/%2e%2e/site-secret", "/..%2Fsite-secret", "/../site/digits.txt", "/out", "/up/",
                "/up/site-secret", "/loop", "/digits.txt%00", "/digits.txt/", "/digits.txt/x", "/missing"
            })
    void nothingOutsideTheDirectory(String target) throws IOException {
        assertThat(send("GET " + target).status()).isEqualTo(404);
        assertThat(send("GET /" + outside.resolve("site-secret")).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dir", "dir/note"})
    @EnabledOnOs(OS.LINUX)
    void linkSwappedInAfterTheCheckIsNotFollowed(String swapped) throws IOException {
        Files.writeString(Files.createDirectory(root.resolve("dir")).resolve("note"), "public");
        Files.writeString(Files.createDirectory(outside.resolve("dir")).resolve("note"), "secret");
        FileServer files = new FileServer(root);
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        server = HttpServer.builder()
                .onFailure((request, failure) -> refusals.add(failure))
                .start(scope, request -> {
                    Response checked = files.handle(request);
                    Files.move(root.resolve(swapped), root.resolve("moved"));
                    Files.createSymbolicLink(root.resolve(swapped), outside.resolve(swapped));
                    return checked;
                });
        assertThat(send("GET /dir/note").body()).doesNotContain("secret");
        assertThat(refusals).singleElement().extracting(Throwable::getCause).isInstanceOf(IOException.class);
    }

    @Test
    void longFileComesWholeOrInPart() throws IOException {
        String text = IntStream.range(0, 40_000).mapToObj(Integer::toString).collect(Collectors.joining());
        Files.writeString(root.resolve("long"), text);
        assertThat(send("GET /long").body()).isEqualTo(text);
        assertThat(send("GET /long", "Range: bytes=7-150000").body()).isEqualTo(text.substring(7, 150_001));
    }

    @Test
    void listingsEscapeNamesAndTheirLinksWork() throws IOException {
        Path dir = Files.createDirectory(root.resolve("my dir"));
        Files.writeString(dir.resolve("<b>é+100%?#日.txt"), "found");
        Files.createSymbolicLink(dir.resolve("index.html"), outside.resolve("site-secret"));
        assertThat(send("GET //my%20dir?x=1").header("Location")).isEqualTo("./my%20dir/?x=1");
        String link = "%3Cb%3E%C3%A9%2B100%25%3F%23%E6%97%A5.txt";
        assertThat(send("GET /my%20dir/").body())
                .contains("<a href=\"" + link + "\">&lt;b&gt;é+100%?#日.txt</a>")
                .doesNotContain("secret", "index.html");
        assertThat(send("GET /my%20dir/" + link).body()).isEqualTo("found");
        Files.writeString(root.resolve("index.html"), "home");
        assertThat(send("GET /").body()).isEqualTo("home");
    }
}
