package dev.weft.net;

import dev.weft.Channel;
import dev.weft.SendResult;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.ZoneId;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket, and the connections that it has accepted and nobody has taken. While there are {@link
 * #MAX_WAITING} of those it accepts no more, and the operating system's backlog fills.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Acceptor extends ChannelInboundHandlerAdapter {
    private static final int MAX_WAITING = 128;
    private static final int RETRY_MILLIS = 250;

    private static final System.Logger LOG = System.getLogger(Listener.class.getName());

    // The usual reason to log is that no file can be opened, and a log's first timestamp reads the time zones from one.
    // If that fails, java.time is broken for good, and so is every later attempt to log, Netty's included.
    static {
        Objects.requireNonNull(ZoneId.systemDefault().getRules());
    }

    private final Network network;
    private final ServerSocketChannel socket;
    private final Tls.@Nullable Server tls;
    private final Channel<Connection> accepted = Channel.unbounded();
    private final AtomicInteger waiting = new AtomicInteger();
    private final PortClaim claim = new PortClaim(this::isClosing);
    private volatile boolean closing;

    // Confined to the socket's loop.
    private boolean resting;
    private boolean failing;

    private Acceptor(Network network, Tls.@Nullable Server tls) throws IOException {
        this.network = network;
        this.tls = tls;
        try {
            socket = network.transport().newServerSocket();
        } catch (ChannelException noSocket) {
            throw Faults.ofSocket(noSocket);
        }
    }

    @Suspends
    static Acceptor bind(Network network, InetSocketAddress address, Tls.@Nullable Server tls) throws IOException {
        if (Objects.requireNonNull(address, "address").isUnresolved()) {
            throw new UnknownHostException("Cannot listen on " + address);
        }
        PortClaim.awaitClosing(address.getPort());
        network.requireOpen();
        Acceptor acceptor = new Acceptor(network, tls);
        ServerSocketChannel socket = acceptor.socket;
        socket.pipeline().addLast(acceptor);
        socket.closeFuture().addListener(closed -> acceptor.dropWaiting());
        boolean bound = false;
        try {
            NettyFutures.awaitIo(network.register(socket, false));
            acceptor.claim.begin(socket, address.getPort());
            NettyFutures.awaitIo(socket.bind(address));
            acceptor.claim.boundTo(acceptor.address().getPort());
            bound = true;
            return acceptor;
        } catch (IOException refused) {
            // The transports differ in what they throw, and none says which address it was.
            throw (BindException)
                    new BindException("Cannot listen on " + address + ": " + refused.getMessage()).initCause(refused);
        } finally {
            if (!bound) {
                acceptor.close();
            }
        }
    }

    InetSocketAddress address() {
        return socket.localAddress();
    }

    Executor loop() {
        return socket.eventLoop();
    }

    /** The next connection, or null once this is closed. Cancellation loses none. */
    @Suspends
    @Nullable
    Connection next() {
        Connection connection = accepted.receiveOrNull();
        if (connection != null) {
            taken();
        }
        return connection;
    }

    private boolean isClosing() {
        return closing || network.isClosed();
    }

    void close() {
        closing = true;
        dropWaiting();
        if (socket.isOpen()) {
            socket.close();
        }
    }

    /** Closes, and waits until the port is free, even if cancelled. */
    @Suspends
    void closeAndWait() {
        close();
        Weft.shield(claim::awaitRelease);
    }

    private void dropWaiting() {
        accepted.close();
        for (var each = accepted.tryReceive(); each.hasElement(); each = accepted.tryReceive()) {
            each.element().close();
        }
    }

    private void taken() {
        if (waiting.getAndDecrement() == MAX_WAITING && socket.isOpen()) {
            socket.eventLoop().execute(this::adjust);
        }
    }

    private void adjust() {
        socket.config().setAutoRead(!resting && waiting.get() < MAX_WAITING);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        SocketChannel child = (SocketChannel) message;
        Connection connection;
        try {
            // Null if the peer has reset the connection already.
            InetSocketAddress remote = child.remoteAddress();
            if (remote == null) {
                child.unsafe().closeForcibly();
                return;
            }
            connection = new Connection(child, tls == null ? null : tls.newHandler(), remote);
        } catch (RuntimeException | Error failure) {
            child.unsafe().closeForcibly();
            throw failure;
        }
        failing = false;
        waiting.incrementAndGet();
        adjust();
        network.register(child, false).addListener(registration -> {
            if (!registration.isSuccess() || accepted.trySend(connection) != SendResult.SENT) {
                taken();
                connection.close();
            }
        });
    }

    /** Most likely the process is out of descriptors. That passes, but trying again at once would spin. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (resting || !socket.isOpen()) {
            return;
        }
        resting = true;
        adjust();
        Runnable retry = () -> {
            resting = false;
            adjust();
        };
        context.executor().schedule(retry, RETRY_MILLIS, TimeUnit.MILLISECONDS);
        if (!failing) {
            failing = true;
            warn("Cannot accept connections on " + address() + " for now: " + cause);
        }
    }

    private static void warn(String message) {
        try {
            LOG.log(Level.WARNING, message);
        } catch (RuntimeException | LinkageError noLogger) {
            // Netty would try to log this too, and a second failure would end the loop.
            System.err.println(message);
        }
    }
}
