package dev.weft.net.internal.http;

import static dev.weft.test.CoroutineAssertions.assertThrows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.SuspendingConsumer;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.net.OnEachTransport;
import dev.weft.net.internal.file.OpenFile;
import dev.weft.net.internal.socket.Acceptor;
import dev.weft.net.internal.socket.NettyTransport;
import dev.weft.net.internal.socket.SocketGroup;
import dev.weft.net.internal.socket.TcpConnection;
import dev.weft.test.Simulation;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A slow client, on real sockets and a virtual clock. */
@Blocking
class WriteQueueTest extends OnEachTransport {
    private static final Duration IDLE_LIMIT = Duration.ofHours(1);
    private static final Duration PAUSE = Duration.ofMinutes(40);
    private static final int KERNEL_BUFFER = 64 * 1024;

    /** Far more than the kernel holds, so that the sender must have gone on by the time that one has been read. */
    private static final int SIP = 16 * KERNEL_BUFFER;

    private static final int SIPS = 5;
    private static final byte[] MESSAGE = new byte[(SIPS + 2) * SIP];

    @Test
    void clientIsWaitedForWhileItTakesSomeOfABuffer() throws IOException {
        assertGivesUpOnlyAfterTheLastSip(output -> {
            output.add(Unpooled.wrappedBuffer(MESSAGE));
            output.awaitEmpty();
        });
    }

    @Test
    void clientIsWaitedForWhileItTakesSomeOfAFile(@TempDir Path dir) throws IOException {
        OpenFile file = OpenFile.open(Files.write(dir.resolve("big"), MESSAGE));
        assertGivesUpOnlyAfterTheLastSip(output -> {
            try (FileTransfer transfer = new FileTransfer(file, 0, MESSAGE.length)) {
                output.transfer(transfer);
            }
        });
    }

    private void assertGivesUpOnlyAfterTheLastSip(SuspendingConsumer<WriteQueue, IOException> send) throws IOException {
        try (SocketGroup group = new SocketGroup(NettyTransport.valueOf(transport.name()), 1, true);
                Socket peer = new Socket()) {
            Acceptor acceptor = Acceptor.bind(group, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null);
            peer.setReceiveBufferSize(KERNEL_BUFFER);
            peer.connect(acceptor.address());
            try (TcpConnection connection = acceptor.next()) {
                connection.channel().config().setSendBufferSize(KERNEL_BUFFER);
                WriteQueue output = new WriteQueue(connection.channel(), IDLE_LIMIT);
                Simulation.options().isolated().run(1, tasks -> {
                    Task<Duration> gaveUp = tasks.async(connection.dispatcher(), () -> {
                        assertThrows(SocketTimeoutException.class, () -> send.accept(output));
                        return Simulation.elapsed();
                    });
                    for (int i = 0; i < SIPS; i++) {
                        Weft.sleep(PAUSE);
                        Weft.blocking(() -> peer.getInputStream().skipNBytes(SIP));
                    }
                    assertThat(gaveUp.await())
                            .isGreaterThan(PAUSE.multipliedBy(SIPS).plus(IDLE_LIMIT));
                });
            }
        }
    }
}
