package dev.weft.net;

import dev.weft.Suspends;
import dev.weft.net.internal.socket.Acceptor;
import dev.weft.net.internal.socket.Dialer;
import dev.weft.net.internal.socket.SocketGroup;
import dev.weft.net.internal.util.Checks;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes TCP connections and listens for them, on a set of event loops. Most programs need only {@link #shared()}.
 *
 * <pre>{@code
 * Weft.run(scope -> {
 *     try (Connection server = Network.shared().connect("localhost", 7000)) {
 *         server.write("hello\n");
 *         System.out.println(server.readLine());
 *     }
 * });
 * }</pre>
 *
 * <p>Any thread may use a network, and its own threads do not keep the JVM alive.
 */
public final class Network implements AutoCloseable {
    private static @Nullable Network shared;

    private final Transport transport;
    private final Resolver resolver;
    private final SocketGroup sockets;

    private Network(Transport transport, int threads, Resolver resolver, boolean closeable) {
        this.transport = Objects.requireNonNull(transport, "transport");
        this.resolver = Objects.requireNonNull(resolver, "resolver");
        Throwable cause = transport.netty.unavailabilityCause();
        if (cause != null) {
            throw new UnsupportedOperationException(
                    "The " + transport.netty.label() + " transport does not work here; these do: "
                            + Transport.available(),
                    cause);
        }
        sockets = new SocketGroup(transport.netty, Checks.positive(threads, "threads"), closeable);
    }

    /**
     * Returns the process's shared network, which has a loop for each core. Its transport is the one that the system
     * property {@code weft.net.transport} names, or else the best that starts. Closing it does nothing.
     */
    public static synchronized Network shared() {
        if (shared == null) {
            shared = firstToStart(Transport.candidates());
        }
        return shared;
    }

    /**
     * Starts a shared network on the first candidate that works. An available transport may still fail to start: some
     * kernels count io_uring's rings against the limit on locked memory.
     */
    static Network firstToStart(List<Transport> candidates) {
        int threads = Runtime.getRuntime().availableProcessors();
        for (Iterator<Transport> rest = candidates.iterator(); ; ) {
            Transport transport = rest.next();
            try {
                return new Network(transport, threads, Resolver.system(), false);
            } catch (RuntimeException failure) {
                if (!rest.hasNext()) {
                    throw failure;
                }
                System.getLogger(Network.class.getName()).log(Level.DEBUG, "Cannot start " + transport, failure);
            }
        }
    }

    /**
     * Starts a network with this many loops, which the caller must close.
     *
     * @throws UnsupportedOperationException if the transport does not work here; the cause says why
     */
    public static Network open(Transport transport, int threads) {
        return open(transport, threads, Resolver.system());
    }

    /**
     * Starts a network with this many loops and its own way to look up host names. The caller must close it.
     *
     * @throws UnsupportedOperationException if the transport does not work here; the cause says why
     */
    public static Network open(Transport transport, int threads, Resolver resolver) {
        return new Network(transport, threads, resolver, true);
    }

    /** The transport in use. */
    public Transport transport() {
        return transport;
    }

    /**
     * Returns one of the event loops, each in turn. Connections that a coroutine makes while it runs there stay on that
     * loop. Code that runs there must not block.
     */
    public Executor dispatcher() {
        return sockets.nextLoop();
    }

    /** Listens on the loopback address; port 0 takes any that is free. Cancellation leaves nothing open. */
    @Suspends
    public Listener listen(int port) throws IOException {
        return listen(loopback(port));
    }

    /** Listens on an address; {@code new InetSocketAddress(port)} means all of them. Cancellation leaves nothing open. */
    @Suspends
    public Listener listen(InetSocketAddress address) throws IOException {
        return new Listener(bind(address, null));
    }

    /**
     * Listens for TLS connections on an address; {@code new InetSocketAddress(port)} means all of this machine's. A
     * failed handshake shows in that connection's first read or write. Cancellation leaves nothing open.
     */
    @Suspends
    public Listener listen(InetSocketAddress address, Tls.Server tls) throws IOException {
        return new Listener(bind(address, Objects.requireNonNull(tls, "tls")));
    }

    /**
     * Connects to the first of a host's addresses that answers, giving each 30 seconds. Cancellation ends the attempt at
     * once, even during the look-up, and leaves nothing open.
     */
    @Suspends
    public Connection connect(String host, int port) throws IOException {
        return dial(host, port, null);
    }

    /**
     * Connects to the first of a host's addresses that answers, giving each 30 seconds, and completes a TLS handshake
     * with it. Cancellation ends the attempt at once, and leaves nothing open.
     *
     * @throws javax.net.ssl.SSLException if the handshake fails, as it does for a certificate that is not trusted
     */
    @Suspends
    public Connection connect(String host, int port, Tls.Client tls) throws IOException {
        return dial(host, port, Objects.requireNonNull(tls, "tls"));
    }

    /**
     * Closes every socket, without waiting. The threads end, except that io_uring's sleep until another network needs
     * them. Close a network after the scopes that use it.
     */
    @Override
    public void close() {
        sockets.close();
    }

    @Override
    public String toString() {
        return "Network[" + transport + "]";
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    @Suspends
    Acceptor bind(InetSocketAddress address, Tls.@Nullable Server tls) throws IOException {
        return Acceptor.bind(sockets, address, tls == null ? null : tls::newHandler);
    }

    @Suspends
    private Connection dial(String host, int port, Tls.@Nullable Client tls) throws IOException {
        // The JDK would take an empty name for the loopback address.
        if (Objects.requireNonNull(host, "host").isEmpty()) {
            throw new IllegalArgumentException("host is empty");
        }
        if (port < 1 || port > 0xFFFF) {
            throw new IllegalArgumentException("port must be from 1 to 65535, but is " + port);
        }
        Supplier<SslHandler> handshake = tls == null ? null : () -> tls.newHandler(host, port);
        return new Connection(new Dialer(sockets, host, port, () -> resolver.resolve(host), handshake).dial());
    }
}
