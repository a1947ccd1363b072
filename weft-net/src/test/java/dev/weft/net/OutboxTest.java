package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Task;
import io.netty.buffer.Unpooled;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@Blocking
class OutboxTest extends OnEachTransport {
    private static final int SIP = 2048;
    private static final int SIPS = 64;

    /** Small kernel buffers stand for a slow link: on loopback they would otherwise swallow the whole message. */
    @Test
    void clientThatKeepsTakingALittleIsWaitedFor() throws Exception {
        try (Listener listener = network.listen(0);
                Socket peer = new Socket()) {
            peer.setReceiveBufferSize(2 * SIP);
            peer.connect(listener.address());
            try (Connection connection = listener.accept()) {
                connection.channel.config().setSendBufferSize(2 * SIP);
                Task<?> sender = scope.launch(connection.dispatcher(), () -> {
                    try (connection) {
                        Outbox outbox = new Outbox(connection.channel, Duration.ofSeconds(1));
                        outbox.add(Unpooled.wrappedBuffer(new byte[SIP * SIPS]));
                        outbox.awaitEmpty();
                    }
                });
                for (int i = 0; i < SIPS; i++) {
                    assertThat(peer.getInputStream().readNBytes(SIP)).hasSize(SIP);
                    Thread.sleep(22);
                }
                sender.await();
            }
        }
    }
}
