package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.net.internal.socket.ReadBuffer;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A connection, with one of the JDK's blocking sockets as its peer. */
@Blocking
class ConnectionTest extends OnEachTransport {
    private static final Duration BRIEF = Duration.ofMillis(30);

    private static final int KERNEL_BUFFER = 256 << 10;

    /** More than the kernel's buffers at both ends can hold. */
    private static final int HUGE = 16 * KERNEL_BUFFER;

    private Socket peer;
    private Connection connection;

    @BeforeEach
    void connect() throws IOException {
        try (Listener listener = network.listen(0)) {
            peer = new Socket(LOOPBACK, listener.port());
            peer.setTcpNoDelay(true);
            peer.setSendBufferSize(KERNEL_BUFFER);
            peer.setReceiveBufferSize(KERNEL_BUFFER);
            connection = listener.accept();
            connection.tcp.channel().config().setSendBufferSize(KERNEL_BUFFER).setReceiveBufferSize(KERNEL_BUFFER);
        }
    }

    @AfterEach
    void disconnect() throws IOException {
        connection.close();
        peer.close();
    }

    private void send(String text) throws IOException {
        peer.getOutputStream().write(text.getBytes(UTF_8));
    }

    @Test
    void readsLinesAndBytesFromOneStream() throws IOException {
        send("één\r\n\n12345日本\nlast");
        peer.shutdownOutput();
        assertThat(connection.readLine()).isEqualTo("één");
        assertThat(connection.readLine()).isEmpty();
        assertThat(connection.readExactly(0)).isEmpty();
        assertThat(connection.readExactly(4)).asString(UTF_8).isEqualTo("1234");
        assertThat(connection.read(1)).asString(UTF_8).isEqualTo("5");
        assertThat(connection.lines().toList()).containsExactly("日本", "last");
        assertThat(connection.read()).isNull();
        assertThat(connection.remoteAddress()).isEqualTo(peer.getLocalSocketAddress());
    }

    @Test
    void shortInputIsAnErrorAndStaysReadable() throws IOException {
        send("abc");
        peer.shutdownOutput();
        assertThatThrownBy(() -> connection.readExactly(Integer.MAX_VALUE))
                .isInstanceOf(EOFException.class)
                .hasMessageContaining("after 3 of");
        assertThat(connection.read()).asString(UTF_8).isEqualTo("abc");
    }

    @Test
    void longLineIsRefusedBeforeItEnds() throws IOException {
        send("12345\r\n123456");
        assertThat(connection.readLine(5)).isEqualTo("12345");
        assertThatThrownBy(() -> connection.readLine(5)).isInstanceOf(ProtocolException.class);
        assertThat(connection.readExactly(6)).asString(UTF_8).isEqualTo("123456");
    }

    @Test
    void timedOutReadsKeepWhatHadCome() throws IOException {
        send("hel");
        assertThat(Weft.timeoutOrNull(BRIEF, () -> connection.readLine())).isNull();
        assertThat(Weft.timeoutOrNull(BRIEF, () -> connection.readExactly(5))).isNull();
        send("lo\n");
        assertThat(connection.readLine()).isEqualTo("hello");
    }

    @Test
    void readsThatRaceTheirTimeoutsLoseNothing() throws IOException {
        byte[] sent = randomBytes(300_000);
        scope.launch(() -> Weft.blocking(() -> {
            for (int at = 0; at < sent.length; at += 100) {
                peer.getOutputStream().write(sent, at, 100);
                if (at % 1_000 == 0) {
                    LockSupport.parkNanos(200_000);
                }
            }
        }));
        var received = new ByteArrayOutputStream();
        Random random = new Random(1);
        int timeouts = Weft.call(() -> {
            int count = 0;
            while (received.size() < sent.length) {
                int wanted = Math.min(1 + random.nextInt(700), sent.length - received.size());
                Duration limit = Duration.ofNanos(random.nextInt(100_000));
                byte[] bytes = Weft.timeoutOrNull(limit, () -> connection.readExactly(wanted));
                count += bytes == null ? 1 : 0;
                received.writeBytes(bytes == null ? new byte[0] : bytes);
            }
            return count;
        });
        assertThat(received.toByteArray()).isEqualTo(sent);
        assertThat(timeouts).isPositive();
    }

    @Test
    void peerHasToWaitForASlowReader() throws Exception {
        AtomicLong written = new AtomicLong();
        scope.launch(() -> Weft.blocking(() -> {
            byte[] block = new byte[1 << 16];
            while (written.addAndGet(block.length) <= HUGE) {
                peer.getOutputStream().write(block);
            }
            peer.shutdownOutput();
        }));
        assertThat(whenStalled(written)).isLessThan(HUGE);
        assertThat(connection.tcp.input().available()).isLessThan(4 * ReadBuffer.READ_AHEAD);
        AtomicLong read = new AtomicLong();
        connection.chunks().forEach(chunk -> read.addAndGet(chunk.length));
        assertThat(read).hasValue(HUGE);
    }

    @Test
    void cancelledWriteGoesOutWholeAndTheNextWaitsForIt() throws Exception {
        byte[] bytes = new byte[HUGE];
        Arrays.fill(bytes, (byte) 7);
        Task<?> writer = scope.launch(() -> connection.write(bytes));
        eventually(() -> peer.getInputStream().available() > 0);
        writer.cancel();
        assertThatThrownBy(writer::await).isInstanceOf(CancellationException.class);
        Arrays.fill(bytes, (byte) 0);
        assertThatThrownBy(() -> Weft.timeout(BRIEF, () -> connection.write("never")))
                .isInstanceOf(TimedOutException.class);
        scope.launch(() -> {
            connection.write("end");
            connection.shutdownOutput();
        });
        peer.getInputStream().skipNBytes(HUGE - 1);
        assertThat(peer.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("\7end");
    }

    @Test
    void concurrentWritesDoNotMix() throws IOException {
        List<Task<?>> writers = new ArrayList<>();
        for (char letter = 'a'; letter < 'i'; letter++) {
            String line = String.valueOf(letter).repeat(500_000) + "\n";
            writers.add(scope.launch(() -> connection.write(line)));
        }
        scope.launch(() -> {
            Task.awaitAll(writers);
            connection.close();
        });
        assertThat(new String(peer.getInputStream().readAllBytes(), UTF_8).lines())
                .hasSize(8)
                .allMatch(line -> line.equals(line.substring(0, 1).repeat(500_000)))
                .doesNotHaveDuplicates();
    }

    @Test
    void eitherSideCanHalfClose() throws IOException {
        connection.write("question");
        connection.shutdownOutput();
        assertThat(peer.getInputStream().readAllBytes()).asString(UTF_8).isEqualTo("question");
        send("answer");
        peer.shutdownOutput();
        assertThat(connection.readLine()).isEqualTo("answer");
        assertThatThrownBy(() -> connection.write("more")).isInstanceOf(IOException.class);
    }

    @Test
    void resetIsNotAnEnd() throws IOException {
        peer.setSoLinger(true, 0);
        peer.close();
        assertThatThrownBy(() -> connection.read()).isInstanceOf(SocketException.class);
        assertThatThrownBy(() -> connection.write("x")).isInstanceOf(IOException.class);
    }

    @Test
    void resetRightBehindDataIsNoticed() throws IOException {
        var resume = new CompletableFuture<Void>();
        connection.dispatcher().execute(resume::join);
        send("part");
        peer.setSoLinger(true, 0);
        peer.close();
        resume.complete(null);
        assertThatThrownBy(() -> connection.readLine()).isInstanceOf(SocketException.class);
    }

    @Test
    void peerThatHasHalfClosedStillGetsALongAnswer() throws IOException {
        peer.shutdownOutput();
        assertThat(connection.read()).isNull();
        Task<?> writer = scope.launch(() -> connection.write(new byte[HUGE]));
        peer.getInputStream().skipNBytes(HUGE);
        writer.await();
    }

    @Test
    void secondReaderIsRefusedAndClosingWakesTheFirst() throws IOException {
        Task<Throwable> reader = scope.async(connection.dispatcher(), () -> {
            try {
                return new AssertionError(connection.readLine());
            } catch (IOException closed) {
                return closed;
            }
        });
        assertThatThrownBy(() -> Weft.call(connection.dispatcher(), () -> connection.read()))
                .hasMessage("Another task is reading from this connection");
        connection.close();
        assertThat(reader.await()).hasMessage("The connection was closed on this side");
        assertThat(peer.getInputStream().read()).isEqualTo(-1);
    }

    @Test
    void halfCloseComesAfterEveryWriteThatHasBegun() throws IOException {
        Task<?> first = scope.launch(connection.dispatcher(), () -> connection.write(new byte[HUGE]));
        Task<?> second = scope.launch(connection.dispatcher(), () -> connection.write(new byte[HUGE]));
        Weft.run(connection.dispatcher(), inner -> {
            for (Task<?> writer : List.of(second, first)) {
                writer.cancel();
                writer.join();
            }
        });
        scope.launch(() -> connection.shutdownOutput());
        assertThat(peer.getInputStream().transferTo(OutputStream.nullOutputStream()))
                .isEqualTo(2L * HUGE);
    }

    @Test
    void inputThatWaitsInTheKernelOutlastsBothHalfCloses() throws Exception {
        byte[] sent = randomBytes(3 * ReadBuffer.READ_AHEAD);
        connection.shutdownOutput();
        assertThat(peer.getInputStream().read()).isEqualTo(-1);
        peer.getOutputStream().write(sent);
        eventually(() -> connection.tcp.input().available() >= ReadBuffer.READ_AHEAD);
        peer.close();
        assertThat(connection.readExactly(sent.length)).isEqualTo(sent);
        assertThat(connection.read()).isNull();
    }
}
