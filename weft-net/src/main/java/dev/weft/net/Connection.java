package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.socket.SocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A TCP connection, plain or with TLS. It works from any dispatcher, and crosses no thread on its own {@link
 * #dispatcher()}. One task may read at a time; any number may write.
 *
 * <p>Cancelling a read, as a timeout does, consumes nothing: the next read finds every byte. About 64 KB is read ahead,
 * and then the peer has to wait.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class Connection implements AutoCloseable {
    private static final int MAX_LINE = 64 * 1024;
    private static final CompletableFuture<String> NOTHING_PENDING = CompletableFuture.completedFuture("");

    final SocketChannel channel;
    final Inbox inbox;
    final Receiver receiver;
    final @Nullable SslHandler tls;
    private final InetSocketAddress remote;

    /** A write whose writer was cancelled. The next one waits for it, so that timeouts cannot pile up data. */
    private volatile @Nullable ChannelFuture abandoned;

    /** Takes a socket that is not yet registered with a loop. */
    Connection(SocketChannel channel, @Nullable SslHandler tls, InetSocketAddress remote) {
        this.channel = channel;
        this.tls = tls;
        this.remote = remote;
        inbox = new Inbox(channel);
        receiver = new Receiver(inbox, tls != null);
        channel.config().setAutoRead(false).setAllowHalfClosure(true);
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
        channel.pipeline().addLast(receiver);
    }

    /**
     * Waits for at least one byte, and returns what has come, up to 64 KB; or null at the end. Cancellation loses
     * nothing.
     */
    @Suspends
    public byte @Nullable [] read() throws IOException {
        return read(Inbox.READ_AHEAD);
    }

    /** The same, up to {@code maxBytes}. Cancellation loses nothing. */
    @Suspends
    public byte @Nullable [] read(int maxBytes) throws IOException {
        Checks.positive(maxBytes, "maxBytes");
        return inbox.<byte[]>read(
                bytes -> bytes.isReadable() ? take(bytes, Math.min(maxBytes, bytes.readableBytes())) : null);
    }

    /**
     * Waits for this many bytes. Memory is taken as they arrive, not in advance. Cancellation loses nothing.
     *
     * @throws EOFException if the input ends first; the bytes that came can still be read
     */
    @Suspends
    public byte[] readExactly(int count) throws IOException {
        Checks.notNegative(count, "count");
        byte[] all = inbox.<byte[]>read(bytes -> bytes.readableBytes() >= count ? take(bytes, count) : null);
        if (all == null) {
            throw new EOFException("The input ended after " + inbox.available() + " of " + count + " bytes");
        }
        return all;
    }

    /** Like {@link #readLine(int)}, with a limit of 64 KB. Cancellation loses nothing. */
    @Suspends
    public @Nullable String readLine() throws IOException {
        return readLine(MAX_LINE);
    }

    /**
     * Waits for a line of UTF-8, and returns it without its LF or CRLF; or null at the end. The last line needs no
     * terminator. Cancellation loses nothing.
     *
     * @throws java.net.ProtocolException as soon as the line is longer than {@code maxBytes}; it is left unread
     */
    @Suspends
    public @Nullable String readLine(int maxBytes) throws IOException {
        String line = inbox.read(new LineParser(maxBytes));
        return line != null ? line : inbox.poll(LineParser::rest);
    }

    /** The rest of the input, as from {@link #read()}. */
    public Source<byte[]> chunks() {
        return Source.of(out -> {
            for (byte[] chunk = read(); chunk != null; chunk = read()) {
                out.yield(chunk);
            }
        });
    }

    /** The rest of the input, as from {@link #readLine()}. */
    public Source<String> lines() {
        return Source.of(out -> {
            for (String line = readLine(); line != null; line = readLine()) {
                out.yield(line);
            }
        });
    }

    /** Like {@link #write(byte[], int, int)}, for a whole array. If cancelled, it is sent whole or not at all. */
    @Suspends
    public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    /** Like {@link #write(byte[], int, int)}, for text in UTF-8. If cancelled, it is sent whole or not at all. */
    @Suspends
    public void write(String text) throws IOException {
        write(text.getBytes(UTF_8));
    }

    /**
     * Sends bytes, and waits until the operating system has them all. They are copied first, and never mix with those of
     * another write. Cancellation ends the wait and does not tear the write: if it had begun, the rest still goes out,
     * unless the connection is closed.
     */
    @Suspends
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        awaitAbandoned();
        ChannelFuture sent =
                channel.writeAndFlush(channel.alloc().ioBuffer(length).writeBytes(bytes, offset, length));
        try {
            // A write that the socket took at once has had its effect, so it returns even if cancelled meanwhile.
            if (!sent.isSuccess()) {
                NettyFutures.awaitIo(sent);
            }
        } finally {
            if (!sent.isDone()) {
                abandoned = sent;
            }
        }
    }

    /**
     * Tells the peer that nothing more will be written, after what has been. Reading goes on. Cancellation ends the wait;
     * the output may have ended by then.
     */
    @Suspends
    public void shutdownOutput() throws IOException {
        awaitAbandoned();
        if (tls != null) {
            NettyFutures.awaitIo(tls.handshakeFuture());
            NettyFutures.awaitIo(tls.closeOutbound());
        } else {
            // Netty drops whatever is queued when the output is shut down, and that may be another task's write.
            NettyFutures.awaitIo(channel.writeAndFlush(Unpooled.EMPTY_BUFFER));
        }
        NettyFutures.awaitIo(channel.shutdownOutput());
    }

    /** Also the point at which a write notices cancellation, before it has any effect. */
    @Suspends
    private void awaitAbandoned() throws IOException {
        ChannelFuture earlier = abandoned;
        if (earlier == null) {
            Weft.await(NOTHING_PENDING);
        } else {
            NettyFutures.awaitIo(earlier);
        }
    }

    /** This connection's event loop. Code that runs there must not block. */
    public Executor dispatcher() {
        return channel.eventLoop();
    }

    /** The peer's address. */
    public InetSocketAddress remoteAddress() {
        return remote;
    }

    /**
     * Closes the connection, without waiting; reads and writes that are waiting fail. Writes that have returned are still
     * delivered, unless the peer is still sending: TCP then resets the connection. To be sure of a last message, call
     * {@link #shutdownOutput} and read to the end first.
     */
    @Override
    public void close() {
        inbox.close(new Closed());
        if (channel.isOpen()) {
            channel.close();
        }
    }

    @Override
    public String toString() {
        return "Connection[" + remote + "]";
    }

    static byte[] take(ByteBuf bytes, int count) {
        byte[] taken = new byte[count];
        bytes.readBytes(taken);
        return taken;
    }

    /** Every close makes one and few are thrown, so it has no stack trace. */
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
