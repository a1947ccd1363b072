package dev.weft.net;

import static dev.weft.net.RawClient.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Many connections, much data and many disconnects, against a {@link ProofServer} with 64 MB of heap. */
@ParameterizedClass
@MethodSource("dev.weft.net.Transport#available")
@DisabledOnOs(OS.WINDOWS)
@Execution(ExecutionMode.SAME_THREAD)
class ProofTest {
    private record Usage(
            long heap,
            long direct,
            long descriptors,
            long tasks,
            long connections,
            long leaks,
            long failures,
            long blocks) {}

    private static final int FEW_DESCRIPTORS = 250;

    @Parameter
    Transport transport;

    @TempDir
    Path dir;

    private Process server;
    private int port;
    private RawClient monitor;

    @Test
    void inShort() throws Exception {
        start(true, "sh", "-c", "ulimit -n " + FEW_DESCRIPTORS + " && exec \"$@\"", "sh");
        disconnect(70);
        hold(100);
        download(72);
        runOutOfDescriptors();
    }

    @Test
    @Tag("stress")
    void holds9000Connections() throws Exception {
        start(false);
        hold(9_000);
    }

    @Test
    @Tag("stress")
    void sendsAGigabyteToASlowReader() throws Exception {
        start(false);
        download(1024);
    }

    @Test
    @Tag("stress")
    void survives10000AbruptDisconnects() throws Exception {
        start(true);
        disconnect(10_000);
    }

    private void hold(int count) throws Exception {
        Usage before = usage();
        List<RawClient> clients = new ArrayList<>();
        try {
            for (int i = 0; i < count; i++) {
                clients.add(new RawClient(port));
                assertThat(clients.get(i).get("/").body()).isEqualTo("Hello");
            }
            for (RawClient client : clients) {
                client.send(head("GET /"));
            }
            for (RawClient client : clients) {
                assertThat(client.reply().body()).isEqualTo("Hello");
            }
            Usage held = usage();
            assertThat(held.connections - before.connections).isEqualTo(count);
            assertThat(held.tasks - before.tasks).isEqualTo(count);
            assertThat(held.descriptors - before.descriptors).isGreaterThanOrEqualTo(count);
            System.out.printf(
                    "%s, %d connections: %d bytes of heap and %d of direct memory each%n",
                    transport, count, (held.heap - before.heap) / count, (held.direct - before.direct) / count);
        } finally {
            for (RawClient client : clients) {
                client.close();
            }
        }
    }

    private void download(int megabytes) throws Exception {
        int blocks = megabytes * ((1 << 20) / ProofServer.BLOCK);
        byte[] expected = new byte[ProofServer.BLOCK];
        long earlier = usage().blocks;
        Usage stalled = null;
        try (RawClient client = new RawClient(port)) {
            client.send(head("GET /blocks?count=" + blocks)).replyHead();
            for (int i = 0; i < blocks; i++) {
                Arrays.fill(expected, (byte) i);
                assertThat(Arrays.mismatch(client.chunk(), expected)).isEqualTo(-1);
                if (i == blocks / 8) {
                    assertThat(blocksWhenStalled() - earlier).isLessThan(blocks);
                    stalled = usage();
                }
            }
            assertThat(client.chunk()).isEmpty();
        }
        assertThat(stalled.heap + stalled.direct).isLessThan(40 << 20);
        assertThat(usage().failures).isZero();
        System.out.printf(
                "%s, %d MB to a slow reader: %d KB of heap and %d KB of direct memory in all%n",
                transport, megabytes, stalled.heap >> 10, stalled.direct >> 10);
    }

    /** Waits until the unread socket holds the server up, and returns how many blocks it has made. */
    private long blocksWhenStalled() throws IOException {
        long before;
        long after = usage().blocks;
        do {
            before = after;
            after = usage().blocks;
        } while (after != before);
        return after;
    }

    private void disconnect(int count) throws Exception {
        List<String> moments = List.of(
                "",
                "GET / HT",
                head("POST /upload", "Content-Length: 100000") + "x".repeat(20_000),
                head("GET /hang"),
                head("GET /blocks?count=1000000"),
                head("GET /file"),
                head("GET /").repeat(50));
        Usage before = settledUsage();
        for (int i = 0; i < count; i++) {
            String sent = moments.get(i % moments.size());
            try (RawClient client = new RawClient(port)) {
                client.send(sent);
                if (sent.contains("/blocks") || sent.contains("/file")) {
                    client.replyHead();
                }
                if (i % 2 == 0) {
                    client.abort();
                }
            }
        }
        Usage after = settledUsage();
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(10);
                after.descriptors > before.descriptors && System.nanoTime() < end; ) {
            after = usage();
        }
        System.out.printf("%s, %d disconnects:%n  before %s%n  after  %s%n", transport, count, before, after);
        assertThat(after.tasks).isEqualTo(before.tasks);
        assertThat(after.descriptors).isEqualTo(before.descriptors);
        assertThat(after.leaks).isZero();
        assertThat(after.failures).isZero();
    }

    private void runOutOfDescriptors() throws Exception {
        List<RawClient> clients = new ArrayList<>();
        try {
            while (clients.size() < FEW_DESCRIPTORS) {
                clients.add(new RawClient(port));
            }
            OnEachTransport.eventually(
                    () -> Files.readString(dir.resolve("errors")).contains("Cannot accept"));
            assertThat(monitor.get("/").body()).isEqualTo("Hello");
        } finally {
            for (RawClient client : clients) {
                client.close();
            }
        }
        assertThat(RawClient.once(port, head("GET /")).body()).isEqualTo("Hello");
    }

    private Usage settledUsage() throws Exception {
        OnEachTransport.eventually(() -> usage().connections == 1);
        return usage();
    }

    private Usage usage() throws IOException {
        long[] values = Arrays.stream(monitor.get("/usage").body().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
        return new Usage(values[0], values[1], values[2], values[3], values[4], values[5], values[6], values[7]);
    }

    private void start(boolean detectLeaks, String... launcher) throws IOException {
        Path file = dir.resolve("sparse");
        try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(100 << 20);
        }
        List<String> command = new ArrayList<>(List.of(launcher));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Dio.netty.leakDetection.acquireAndReleaseOnly=true",
                "-Dweft.net.transport=" + transport,
                "--class-path=" + System.getProperty("java.class.path"),
                ProofServer.class.getName(),
                file.toString(),
                String.valueOf(detectLeaks)));
        server = new ProcessBuilder(command)
                .redirectError(dir.resolve("errors").toFile())
                .start();
        port = Integer.parseInt(server.inputReader(UTF_8).readLine());
        monitor = new RawClient(port);
        // Whatever a first use keeps for good is not to be counted.
        monitor.get("/");
        monitor.send(head("HEAD /file")).replyHead();
        usage();
    }

    @AfterEach
    void stop() throws Exception {
        try {
            monitor.close();
            server.getOutputStream().close();
            assertThat(server.waitFor(30, TimeUnit.SECONDS)).isTrue();
            assertThat(dir.resolve("errors")).content(UTF_8).doesNotContain("\tat ");
            assertThat(server.exitValue()).isZero();
        } finally {
            server.destroyForcibly();
        }
    }
}
