package dev.weft.net.internal.socket;

import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A connected socket, plain or with TLS, under both the public {@code Connection} and the HTTP server. Reads go through
 * {@link #input()}. Any thread may use it.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class TcpConnection implements AutoCloseable {
    private static final CompletableFuture<String> NOTHING_PENDING = CompletableFuture.completedFuture("");

    private final SocketChannel channel;
    private final ReadBuffer input;
    private final InboundHandler inbound;
    private final @Nullable SslHandler tls;
    private final InetSocketAddress remote;

    /**
     * The latest write that was still queued when its writer was cancelled. The next write waits for it, so a writer
     * that keeps timing out cannot queue data without bound.
     */
    private volatile @Nullable ChannelFuture abandoned;

    /** Takes a socket that is not yet registered with a loop. */
    TcpConnection(SocketChannel channel, @Nullable SslHandler tls, InetSocketAddress remote) {
        this.channel = channel;
        this.tls = tls;
        this.remote = remote;
        input = new ReadBuffer(channel);
        inbound = new InboundHandler(input, tls != null);
        channel.config().setAutoRead(false).setAllowHalfClosure(true);
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        channel.pipeline().addLast(inbound);
    }

    public SocketChannel channel() {
        return channel;
    }

    public ReadBuffer input() {
        return input;
    }

    public InboundHandler inbound() {
        return inbound;
    }

    public boolean isSecure() {
        return tls != null;
    }

    /**
     * Copies the bytes, and waits until the kernel has them. Cancellation ends the wait, and a queued write still goes
     * out.
     */
    @Suspends
    public void write(byte[] bytes, int offset, int length) throws IOException {
        awaitAbandoned();
        ChannelFuture sent =
                channel.writeAndFlush(channel.alloc().ioBuffer(length).writeBytes(bytes, offset, length));
        try {
            // A write that the socket took at once has had its effect, so it returns even if cancelled meanwhile.
            if (!sent.isSuccess()) {
                FutureWait.awaitIo(sent);
            }
        } finally {
            if (!sent.isDone()) {
                abandoned = sent;
            }
        }
    }

    /** Ends the output after all queued writes. Cancellation ends the wait. */
    @Suspends
    public void shutdownOutput() throws IOException {
        awaitAbandoned();
        if (tls != null) {
            FutureWait.awaitIo(tls.handshakeFuture());
            FutureWait.awaitIo(tls.closeOutbound());
        } else {
            // Netty drops whatever is queued when the output is shut down, and that may be another task's write.
            FutureWait.awaitIo(channel.writeAndFlush(Unpooled.EMPTY_BUFFER));
        }
        FutureWait.awaitIo(channel.shutdownOutput());
    }

    /**
     * Waits for the abandoned write, if there is one. Either way it checks for cancellation, so a cancelled task queues
     * nothing.
     */
    @Suspends
    private void awaitAbandoned() throws IOException {
        ChannelFuture earlier = abandoned;
        if (earlier == null) {
            Weft.await(NOTHING_PENDING);
        } else {
            FutureWait.awaitIo(earlier);
        }
    }

    /** Returns the socket's event loop. */
    public Executor dispatcher() {
        return channel.eventLoop();
    }

    /** The peer's address. */
    public InetSocketAddress remoteAddress() {
        return remote;
    }

    /** Closes the socket without waiting, and fails the reads and writes that are waiting. */
    @Override
    public void close() {
        input.close(new Closed());
        if (channel.isOpen()) {
            channel.close();
        }
    }

    /**
     * What a read throws after {@link #close}. Each close creates one and few are thrown, so it skips the cost of a
     * stack trace.
     */
    private static final class Closed extends SocketException {
        private static final long serialVersionUID = 1;

        Closed() {
            super("The connection was closed on this side");
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
