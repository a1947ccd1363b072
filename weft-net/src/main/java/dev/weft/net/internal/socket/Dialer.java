package dev.weft.net.internal.socket;

import dev.weft.Suspends;
import dev.weft.net.internal.util.BlockingCall;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * Makes one outgoing connection: looks the host up, tries its addresses in turn, and completes the TLS handshake.
 *
 * @param resolver returns the host's addresses, and may block
 * @param tls makes the TLS handler for each attempt, or is null for plain TCP
 */
public record Dialer(
        SocketGroup group,
        String host,
        int port,
        BlockingCall.Call<List<InetAddress>> resolver,
        @Nullable Supplier<SslHandler> tls) {
    /** Connects. Cancellation ends the attempt at once, and leaves nothing open. */
    @Suspends
    public TcpConnection dial() throws IOException {
        group.requireOpen();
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
        return BlockingCall.abandonable("the look-up of " + host, () -> List.copyOf(resolver.run()));
    }

    @Suspends
    private TcpConnection attempt(InetSocketAddress address) throws IOException {
        SslHandler handshake = tls == null ? null : tls.get();
        SocketChannel socket = group.open(NettyTransport::newSocket);
        TcpConnection connection = new TcpConnection(socket, handshake, address);
        boolean connected = false;
        try {
            FutureWait.awaitIo(group.register(socket, true));
            FutureWait.awaitIo(socket.connect(address));
            if (handshake != null) {
                FutureWait.awaitIo(handshake.handshakeFuture());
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
