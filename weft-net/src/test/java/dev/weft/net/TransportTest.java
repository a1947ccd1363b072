package dev.weft.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBufAllocator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class TransportTest {
    private static final String PROPERTY = "weft.net.transport";

    @Test
    void bestIsPreferredUnlessThePropertySaysOtherwise() {
        assertThat(Transport.available()).startsWith(Transport.preferred()).endsWith(Transport.NIO);
        try {
            System.setProperty(PROPERTY, "nio");
            assertThat(Transport.preferred()).isEqualTo(Transport.NIO);
            System.setProperty(PROPERTY, "pigeon");
            assertThatThrownBy(Transport::preferred).hasMessageContaining("[io_uring, epoll, kqueue, nio]");
        } finally {
            System.clearProperty(PROPERTY);
        }
    }

    @Test
    void absentTransportIsRefusedWithTheReason() {
        Transport absent = Transport.EPOLL.isAvailable() ? Transport.KQUEUE : Transport.EPOLL;
        assertThatThrownBy(() -> Network.open(absent, 1))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageContaining("NIO")
                .cause()
                .isNotNull();
    }

    @Test
    void nextTransportIsTakenIfOneCannotStart() {
        Transport absent = Transport.EPOLL.isAvailable() ? Transport.KQUEUE : Transport.EPOLL;
        assertThat(Network.firstToStart(List.of(absent, Transport.NIO)).transport())
                .isEqualTo(Transport.NIO);
        assertThatThrownBy(() -> Network.firstToStart(List.of(absent)))
                .isInstanceOf(UnsupportedOperationException.class);
    }

    /** The other tests rely on this check. Netty logs the leak that is made here. */
    @Test
    void leakCheckCanFail() throws InterruptedException {
        Leaks.watch();
        ByteBufAllocator.DEFAULT.directBuffer(1).touch("leaked on purpose");
        assertThat(Leaks.find()).singleElement().asString().contains("leaked on purpose");
    }
}
