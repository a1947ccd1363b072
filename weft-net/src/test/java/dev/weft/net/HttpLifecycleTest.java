package dev.weft.net;

import static dev.weft.net.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.CoroutineLocal;
import dev.weft.Dispatchers;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.net.RawClient.Reply;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clients that leave, and servers that stop. */
@Blocking
class HttpLifecycleTest extends OnEachTransport {
    /** The most that the server queues in one step, so a yield of this size is never half sent. */
    private static final int PIECE = 64 * 1024;

    private final CompletableFuture<Void> gate = new CompletableFuture<>();
    private final Semaphore waiting = new Semaphore(0);
    private final Semaphore cancelled = new Semaphore(0);

    @Suspends
    private String pass() {
        waiting.release();
        try {
            Weft.await(gate);
            return "passed";
        } catch (Cancelled cancellation) {
            cancelled.release();
            throw cancellation;
        }
    }

    @Suspends
    private Response route(Request request) {
        return switch (request.path()) {
            case "/wait" -> Response.ok().text(pass());
            case "/stream" -> Response.ok().stream("a/b", Source.of(out -> out.yield(pass().getBytes(UTF_8))));
            default -> Response.ok().text("now");
        };
    }

    @Test
    void workIsCancelledWhenItsClientLeavesEitherWay() throws Exception {
        HttpServer server = serve(this::route);
        for (String path : List.of("/wait", "/stream")) {
            for (boolean reset : new boolean[] {true, false}) {
                try (RawClient client = new RawClient(server.port())) {
                    client.send(head("GET " + path));
                    waiting.acquire();
                    if (path.equals("/stream")) {
                        client.replyHead();
                    }
                    if (reset) {
                        client.abort();
                    }
                }
                assertThat(cancelled.tryAcquire(10, SECONDS))
                        .as("%s, reset %s", path, reset)
                        .isTrue();
            }
        }
        eventually(() -> server.connections() == 0);
    }

    @Test
    void halfClosedClientsGetIntactAnswersAfterBeingProbed() throws Exception {
        int port = serve(this::route).port();
        try (RawClient beforeHead = new RawClient(port);
                RawClient beforeChunk = new RawClient(port)) {
            beforeHead.send(head("GET /wait") + head("GET /")).socket.shutdownOutput();
            beforeChunk.send(head("GET /stream")).replyHead();
            beforeChunk.socket.shutdownOutput();
            eventually(() -> beforeHead.in.available() >= 2 && beforeChunk.in.available() >= 2);
            gate.complete(null);
            assertThat(beforeHead.reply().body()).isEqualTo("passed");
            assertThat(beforeHead.reply().body()).isEqualTo("now");
            assertThat(beforeHead.isAtEnd()).isTrue();
            assertThat(beforeChunk.chunk()).asString(UTF_8).isEqualTo("passed");
            assertThat(beforeChunk.chunk()).isEmpty();
        }
    }

    @Test
    void halfClosedClientIsGivenUpAfterTheIdleTime() throws Exception {
        HttpServer server = http().idleTimeout(Duration.ofMillis(150)).start(scope, this::route);
        try (RawClient client = sendAhead(server, head("GET /wait"))) {
            client.socket.shutdownOutput();
            cancelled.acquire();
        }
    }

    @Test
    void cancellingTheScopeLetsRequestsFinishAndClosesTheIdle() throws Exception {
        HttpServer server = serve(this::route);
        try (RawClient busy = new RawClient(server.port());
                RawClient idle = new RawClient(server.port())) {
            idle.get("/");
            busy.send(head("GET /wait"));
            waiting.acquire();
            scope.cancel();
            assertThat(idle.isAtEnd()).isTrue();
            gate.complete(null);
            Reply reply = busy.reply();
            assertThat(reply.body()).isEqualTo("passed");
            assertThat(busy.isAtEnd()).isTrue();
        }
        scope.join();
        assertThat(server.connections()).isZero();
    }

    @Test
    void requestsAreCancelledOnceTheGraceIsUp() throws Exception {
        HttpServer server = http().shutdownGrace(Duration.ofMillis(20)).start(scope, this::route);
        try (RawClient client = new RawClient(server.port())) {
            client.send(head("GET /wait"));
            waiting.acquire();
            server.close();
            scope.join();
            assertThat(cancelled.tryAcquire()).isTrue();
            assertThat(client.isAtEnd()).isTrue();
        }
    }

    @Test
    void handlerRunsOnTheLoopWithItsStartersLocalsAndMayLeaveIt() throws IOException {
        CoroutineLocal<String> tenant = CoroutineLocal.create();
        HttpHandler handler = request -> Response.ok()
                .text(tenant.get() + " " + Weft.on(Dispatchers.cpu(), () -> request.text()) + " "
                        + Thread.currentThread().getName());
        HttpServer server = Weft.call(() -> tenant.with("acme", () -> http().start(scope, handler)));
        assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
        try (RawClient client = new RawClient(server.port())) {
            client.send(head("POST /", "Content-Length: 2", "Expect: 100-continue"))
                    .replyHead();
            assertThat(client.send("hi").reply().body()).startsWith("acme hi weft-net-");
        }
    }

    @Test
    void readerThatOutlivesItsHandlerEndsTheConnection() throws Exception {
        HttpServer server = serve(request -> {
            scope.launch(() -> {
                try {
                    request.body().forEach(piece -> gate.complete(null));
                } catch (HttpException ended) {
                    cancelled.release();
                }
            });
            return Response.ok().text(pass());
        });
        try (RawClient client = new RawClient(server.port())) {
            assertThat(client.send(head("POST /", "Content-Length: 9") + "abc")
                            .reply()
                            .body())
                    .isEqualTo("passed");
            assertThat(client.isAtEnd()).isTrue();
            cancelled.acquire();
        }
    }

    @Test
    void fileThatShrinksWhileItIsSentIsReportedAndEndsTheConnection(@TempDir Path dir) throws Exception {
        Path path = dir.resolve("log");
        long length = 200 << 20;
        HttpServer server = serve(request -> Response.ok().file("a/b", path));
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw");
                RawClient client = new RawClient(server.port())) {
            file.setLength(length);
            client.send(head("GET /")).replyHead();
            file.setLength(length / 20);
            assertThat(client.in.transferTo(OutputStream.nullOutputStream())).isLessThan(length);
        }
        eventually(() -> server.connections() == 0);
        assertThat(failures.poll()).hasMessageContaining(path.toString()).hasCauseInstanceOf(EOFException.class);
    }

    @Test
    void clientThatLeavesDuringAFileIsNoFailureEvenIfTheFileIsDeleted(@TempDir Path dir) throws Exception {
        Path path = dir.resolve("big");
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(200 << 20);
        }
        HttpServer server = serve(request -> Response.ok().file("a/b", path));
        try (RawClient client = new RawClient(server.port())) {
            client.send(head("GET /")).replyHead();
            Files.delete(path);
            client.abort();
        }
        eventually(() -> server.connections() == 0);
        assertThat(failures).isEmpty();
    }

    @Test
    void fileThatIsReplacedIsSentWholeInOneVersion(@TempDir Path dir) throws Exception {
        List<String> versions = List.of("short", "a longer one");
        Path path = Files.writeString(dir.resolve("page"), versions.get(0));
        HttpServer server = serve(request -> Response.ok().file("a/b", path));
        Task<?> replacing = scope.launch(() -> Weft.blocking(() -> {
            for (int i = 0; !gate.isDone(); i++) {
                Files.move(Files.writeString(dir.resolve("next"), versions.get(i % 2)), path, ATOMIC_MOVE);
            }
        }));
        try (RawClient client = new RawClient(server.port())) {
            for (int i = 0; i < 100; i++) {
                assertThat(client.get("/").body()).isIn(versions);
            }
        } finally {
            gate.complete(null);
            replacing.join();
        }
    }

    @Test
    void stoppingClosesASocketThatIsStuckOnAFile(@TempDir Path dir) throws Exception {
        Path path = dir.resolve("big");
        long length = 200 << 20;
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            file.setLength(length);
        }
        HttpServer server = http().shutdownGrace(Duration.ZERO)
                .start(scope, request -> Response.ok().file("a/b", path));
        try (RawClient client = new RawClient(server.port())) {
            client.send(head("GET /")).replyHead();
            server.close();
            scope.join();
            // Only a socket that is really closed answers with a reset.
            eventually(() -> catchThrowable(() -> client.send("x")) instanceof SocketException);
        }
    }

    /** Some clients take a size of zero for the end, even with no line break after it. */
    @Test
    void probedBodyThatIsCutShortDoesNotEndInZeros() throws Exception {
        try (RawClient client = new RawClient(serve(this::route).port())) {
            client.send(head("GET /stream")).replyHead();
            client.socket.shutdownOutput();
            assertThat(client.in.read()).isEqualTo('0');
            gate.completeExceptionally(new HttpException(500, "Broken"));
            assertThat(client.in.readAllBytes()).asString(UTF_8).matches("0*1");
        }
    }

    @Test
    void oldClientSeesAResetWhenItIsGivenUp() throws Exception {
        HttpServer server = http().idleTimeout(Duration.ofMillis(150)).start(scope, this::route);
        try (RawClient client = sendAhead(server, "GET /stream HTTP/1.0\r\n\r\n")) {
            client.socket.shutdownOutput();
            assertThatThrownBy(client::reply).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void oldClientSeesAResetWhenTheEndOfItsBodyIsStillQueued() throws Exception {
        Source<byte[]> untilStalled = Source.of(out -> {
            for (int stalls = 0; stalls < 4; ) {
                Boolean sent = Weft.timeoutOrNull(Duration.ofMillis(60), () -> {
                    out.yield(new byte[PIECE]);
                    return true;
                });
                stalls = sent == null ? stalls + 1 : 0;
            }
            waiting.release();
        });
        HttpServer server =
                http().shutdownGrace(Duration.ZERO).start(scope, request -> Response.ok().stream("a/b", untilStalled));
        try (RawClient client = new RawClient(server.port())) {
            client.send("GET / HTTP/1.0\r\n\r\n");
            waiting.acquire();
            server.close();
            scope.join();
            assertThatThrownBy(client::reply).isInstanceOf(SocketException.class);
        }
    }
}
