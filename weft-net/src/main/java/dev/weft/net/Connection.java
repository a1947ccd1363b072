package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.net.internal.socket.LineParser;
import dev.weft.net.internal.socket.ReadBuffer;
import dev.weft.net.internal.socket.TcpConnection;
import dev.weft.net.internal.util.Checks;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A TCP connection, plain or with TLS, whose reads and writes suspend. Get one from {@link Network#connect(String,
 * int)} or from a {@link Listener}.
 *
 * <pre>{@code
 * Weft.run(scope -> {
 *     try (Connection server = Network.shared().connect("localhost", 7000)) {
 *         server.write("first\nsecond\n");
 *         server.shutdownOutput();
 *         server.lines().forEach(System.out::println);
 *     }
 * });
 * }</pre>
 *
 * <p>It works from any dispatcher, and is fastest on its own {@link #dispatcher()}. One task may read at a time; any
 * number may write.
 *
 * <p>Cancelling a read, as a timeout does, consumes nothing: the next read finds every byte. About 64 KB is read ahead,
 * and then the peer has to wait.
 */
public final class Connection implements AutoCloseable {
    private static final int MAX_LINE = 64 * 1024;

    final TcpConnection tcp;
    private final ReadBuffer input;

    Connection(TcpConnection tcp) {
        this.tcp = tcp;
        this.input = tcp.input();
    }

    /**
     * Waits for at least one byte, and returns what has come, up to 64 KB; or null at the end of the input.
     * Cancellation ends the wait and consumes nothing.
     */
    @Suspends
    public byte @Nullable [] read() throws IOException {
        return read(ReadBuffer.READ_AHEAD);
    }

    /**
     * Waits for at least one byte, and returns what has come, up to {@code maxBytes}; or null at the end of the input.
     * Cancellation ends the wait and consumes nothing.
     */
    @Suspends
    public byte @Nullable [] read(int maxBytes) throws IOException {
        Checks.positive(maxBytes, "maxBytes");
        return input.<byte[]>read(
                bytes -> bytes.isReadable() ? ReadBuffer.take(bytes, Math.min(maxBytes, bytes.readableBytes())) : null);
    }

    /**
     * Waits for this many bytes. Memory is taken as they arrive, not in advance. Cancellation loses nothing.
     *
     * @throws EOFException if the input ends first; the bytes that came can still be read
     */
    @Suspends
    public byte[] readExactly(int count) throws IOException {
        Checks.notNegative(count, "count");
        byte[] all = input.<byte[]>read(bytes -> bytes.readableBytes() >= count ? ReadBuffer.take(bytes, count) : null);
        if (all == null) {
            throw new EOFException("The input ended after " + input.available() + " of " + count + " bytes");
        }
        return all;
    }

    /**
     * Waits for a line of UTF-8, and returns it without its LF or CRLF; or null at the end of the input. The last line
     * needs no terminator. Cancellation ends the wait and consumes nothing.
     *
     * @throws java.net.ProtocolException as soon as the line is longer than 64 KB; it is left unread
     */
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
        String line = input.read(new LineParser(Checks.positive(maxBytes, "maxBytes")));
        return line != null ? line : input.poll(LineParser::rest);
    }

    /**
     * Returns the rest of the input as a source of pieces of up to 64 KB. If the source is cancelled or stopped early,
     * what it has not yielded can still be read.
     */
    public Source<byte[]> chunks() {
        return Source.of(out -> {
            for (byte[] chunk = read(); chunk != null; chunk = read()) {
                out.yield(chunk);
            }
        });
    }

    /**
     * Returns the rest of the input as a source of UTF-8 lines, without their LF or CRLF. A line of more than 64 KB
     * fails it. If the source is cancelled or stopped early, what it has not yielded can still be read.
     */
    public Source<String> lines() {
        return Source.of(out -> {
            for (String line = readLine(); line != null; line = readLine()) {
                out.yield(line);
            }
        });
    }

    /**
     * Sends a copy of the array, and waits until the operating system has all of it. Its bytes never mix with those of
     * another write. Cancellation ends the wait, and the bytes are sent whole or not at all.
     */
    @Suspends
    public void write(byte[] bytes) throws IOException {
        write(bytes, 0, bytes.length);
    }

    /**
     * Sends text as UTF-8, and waits until the operating system has all of it. Its bytes never mix with those of
     * another write. Cancellation ends the wait, and the bytes are sent whole or not at all.
     */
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
        tcp.write(bytes, offset, length);
    }

    /**
     * Tells the peer that nothing more will be written, after what has been. Reading goes on. Cancellation ends the wait;
     * the output may have ended by then.
     */
    @Suspends
    public void shutdownOutput() throws IOException {
        tcp.shutdownOutput();
    }

    /** This connection's event loop. Code that runs there must not block. */
    public Executor dispatcher() {
        return tcp.dispatcher();
    }

    /** The peer's address. */
    public InetSocketAddress remoteAddress() {
        return tcp.remoteAddress();
    }

    /**
     * Closes the connection, without waiting; reads and writes that are waiting fail. Writes that have returned are still
     * delivered, unless the peer is still sending: TCP then resets the connection. To be sure of a last message, call
     * {@link #shutdownOutput} and read to the end first.
     */
    @Override
    public void close() {
        tcp.close();
    }

    @Override
    public String toString() {
        return "Connection[" + remoteAddress() + "]";
    }
}
