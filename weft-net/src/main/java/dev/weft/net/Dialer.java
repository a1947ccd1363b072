package dev.weft.net;

import dev.weft.Suspends;
import io.netty.channel.ChannelException;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Makes one outgoing connection: looks the host up, tries its addresses in turn, and shakes hands. */
record Dialer(Network network, String host, int port, Tls.@Nullable Client tls) {
    Dialer {
        // The JDK would take an empty name for the loopback address.
        if (Objects.requireNonNull(host, "host").isEmpty()) {
            throw new IllegalArgumentException("host is empty");
        }
        if (port < 1 || port > 0xFFFF) {
            throw new IllegalArgumentException("port must be from 1 to 65535, but is " + port);
        }
    }

    @Suspends
    Connection dial() throws IOException {
        network.requireOpen();
        IOException first = null;
        for (InetAddress address : lookUp()) {
            try {
                return attempt(new InetSocketAddress(address, port));
            } catch (SSLException refused) {
                throw refused;
            } catch (IOException failure) {
                if (first == null) {
                    first = failure;
                } else {
                    first.addSuppressed(failure);
                }
            }
        }
        throw first != null ? first : new UnknownHostException(host + " has no address");
    }

    @Suspends
    private List<InetAddress> lookUp() throws IOException {
        byte[] literal = NetUtil.createByteArrayFromIpAddressString(host);
        if (literal != null && host.indexOf('%') < 0) {
            return List.of(InetAddress.getByAddress(literal));
        }
        return Offload.abandonable(
                "the look-up of " + host, () -> List.copyOf(network.resolver().resolve(host)));
    }

    @Suspends
    private Connection attempt(InetSocketAddress address) throws IOException {
        SslHandler handshake = tls == null ? null : tls.newHandler(host, port);
        SocketChannel socket;
        try {
            socket = network.transport().newSocket();
        } catch (ChannelException noSocket) {
            throw Faults.ofSocket(noSocket);
        }
        Connection connection = new Connection(socket, handshake, address);
        boolean connected = false;
        try {
            NettyFutures.awaitIo(network.register(socket, true));
            NettyFutures.awaitIo(socket.connect(address));
            if (handshake != null) {
                NettyFutures.awaitIo(handshake.handshakeFuture());
            }
            connected = true;
            return connection;
        } finally {
            if (!connected) {
                connection.close();
            }
        }
    }
}
