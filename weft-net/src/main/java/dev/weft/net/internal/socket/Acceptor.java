package dev.weft.net.internal.socket;

import dev.weft.Channel;
import dev.weft.SendResult;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.internal.env.OutsideWaits;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket, with a queue of the connections that it has accepted and nobody has taken yet. While that queue
 * holds {@link #MAX_WAITING}, it stops accepting, and further clients wait in the kernel's backlog.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Acceptor extends ChannelInboundHandlerAdapter {
    private static final int MAX_WAITING = 128;
    private static final int RETRY_MILLIS = 250;

    private static final System.Logger LOG = System.getLogger("dev.weft.net.Listener");

    // Loads the time zones while files can still be opened. This class logs when the process is out of descriptors, and
    // a log's first timestamp would then fail to read them, which breaks java.time and all logging for good.
    static {
        Objects.requireNonNull(ZoneId.systemDefault().getRules());
    }

    private final SocketGroup group;
    private final ServerSocketChannel socket;
    private final @Nullable Supplier<SslHandler> tls;
    private final Channel<TcpConnection> accepted = Channel.unbounded();
    private final AtomicInteger waiting = new AtomicInteger();
    private final PortClaim claim = new PortClaim(this::isClosing);
    private volatile boolean closing;

    // Confined to the socket's loop.
    private boolean backingOff;
    private boolean warned;

    private Acceptor(SocketGroup group, @Nullable Supplier<SslHandler> tls) throws IOException {
        this.group = group;
        this.tls = tls;
        socket = group.open(NettyTransport::newServerSocket);
    }

    /**
     * Listens on an address. {@code tls} makes each connection's TLS handler, or is null for plain TCP. Cancellation
     * leaves nothing open.
     */
    @Suspends
    public static Acceptor bind(SocketGroup group, InetSocketAddress address, @Nullable Supplier<SslHandler> tls)
            throws IOException {
        if (Objects.requireNonNull(address, "address").isUnresolved()) {
            throw new UnknownHostException("Cannot listen on " + address);
        }
        PortClaim.awaitClosing(address.getPort());
        group.requireOpen();
        Acceptor acceptor = new Acceptor(group, tls);
        ServerSocketChannel socket = acceptor.socket;
        socket.pipeline().addLast(acceptor);
        socket.closeFuture().addListener(closed -> acceptor.dropWaiting());
        boolean bound = false;
        try {
            FutureWait.awaitIo(group.register(socket, false));
            acceptor.claim.begin(socket, address.getPort());
            FutureWait.awaitIo(socket.bind(address));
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

    public InetSocketAddress address() {
        return socket.localAddress();
    }

    public Executor loop() {
        return socket.eventLoop();
    }

    /** The next connection, or null once this is closed. Cancellation loses none. */
    @Suspends
    public @Nullable TcpConnection next() {
        Object task = Weft.self();
        OutsideWaits.begin(task);
        try {
            TcpConnection connection = accepted.receiveOrNull();
            if (connection != null) {
                taken();
            }
            return connection;
        } finally {
            OutsideWaits.end(task);
        }
    }

    private boolean isClosing() {
        return closing || group.isClosed();
    }

    public void close() {
        closing = true;
        dropWaiting();
        if (socket.isOpen()) {
            socket.close();
        }
    }

    /** Closes, and waits until the port is free, even if cancelled. */
    @Suspends
    public void closeAndWait() {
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
            socket.eventLoop().execute(this::updateAutoRead);
        }
    }

    private void updateAutoRead() {
        socket.config().setAutoRead(!backingOff && waiting.get() < MAX_WAITING);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        SocketChannel child = (SocketChannel) message;
        TcpConnection connection;
        try {
            // Null if the peer has reset the connection already.
            InetSocketAddress remote = child.remoteAddress();
            if (remote == null) {
                child.unsafe().closeForcibly();
                return;
            }
            connection = new TcpConnection(child, tls == null ? null : tls.get(), remote);
        } catch (RuntimeException | Error failure) {
            child.unsafe().closeForcibly();
            throw failure;
        }
        warned = false;
        waiting.incrementAndGet();
        updateAutoRead();
        group.register(child, false).addListener(registration -> {
            if (!registration.isSuccess() || accepted.trySend(connection) != SendResult.SENT) {
                taken();
                connection.close();
            }
        });
    }

    /**
     * Pauses accepting after a failure. The usual cause is that the process is out of descriptors, so an immediate
     * retry would fail too, and spin.
     */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (backingOff || !socket.isOpen()) {
            return;
        }
        backingOff = true;
        updateAutoRead();
        Runnable retry = () -> {
            backingOff = false;
            updateAutoRead();
        };
        context.executor().schedule(retry, RETRY_MILLIS, TimeUnit.MILLISECONDS);
        if (!warned) {
            warned = true;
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
