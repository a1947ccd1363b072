package dev.weft.net;

import static dev.weft.test.CoroutineAssertions.assertThrows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.SuspendingConsumer;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A slow client, on real sockets and a virtual clock. */
@Blocking
class OutboxTest extends OnEachTransport {
    private static final Duration PATIENCE = Duration.ofHours(1);
    private static final Duration PAUSE = Duration.ofMinutes(40);
    private static final int KERNEL_BUFFER = 64 * 1024;

    /** Far more than the kernel holds, so that the sender must have gone on by the time that one has been read. */
    private static final int SIP = 16 * KERNEL_BUFFER;

    private static final int SIPS = 5;
    private static final byte[] MESSAGE = new byte[(SIPS + 2) * SIP];

    @Test
    void clientIsWaitedForWhileItTakesSomeOfABuffer() throws IOException {
        assertGivesUpOnlyAfterTheLastSip(outbox -> {
            outbox.add(Unpooled.wrappedBuffer(MESSAGE));
            outbox.awaitEmpty();
        });
    }

    @Test
    void clientIsWaitedForWhileItTakesSomeOfAFile(@TempDir Path dir) throws IOException {
        AsyncFile file = AsyncFile.open(Files.write(dir.resolve("big"), MESSAGE));
        assertGivesUpOnlyAfterTheLastSip(outbox -> {
            try (FileTransfer transfer = new FileTransfer(file, 0, MESSAGE.length)) {
                outbox.transfer(transfer);
            }
        });
    }

    private void assertGivesUpOnlyAfterTheLastSip(SuspendingConsumer<Outbox, IOException> send) throws IOException {
        try (Listener listener = network.listen(0);
                Socket peer = new Socket()) {
            peer.setReceiveBufferSize(KERNEL_BUFFER);
            peer.connect(listener.address());
            try (Connection connection = listener.accept()) {
                connection.channel.config().setSendBufferSize(KERNEL_BUFFER);
                Outbox outbox = new Outbox(connection.channel, PATIENCE);
                Simulation.options().isolated().run(1, tasks -> {
                    Task<Duration> gaveUp = tasks.async(connection.dispatcher(), () -> {
                        assertThrows(SocketTimeoutException.class, () -> send.accept(outbox));
                        return Simulation.elapsed();
                    });
                    for (int i = 0; i < SIPS; i++) {
                        Weft.sleep(PAUSE);
                        Weft.blocking(() -> peer.getInputStream().skipNBytes(SIP));
                    }
                    assertThat(gaveUp.await())
                            .isGreaterThan(PAUSE.multipliedBy(SIPS).plus(PATIENCE));
                });
            }
        }
    }
}
