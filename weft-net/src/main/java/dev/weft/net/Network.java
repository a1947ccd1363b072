package dev.weft.net;

import dev.weft.Suspends;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Some event loops, and the sockets that they serve. Most programs need only {@link #shared()}. Any thread may use a
 * network, and its own threads do not keep the JVM alive.
 */
public final class Network implements AutoCloseable {
    private static @Nullable Network shared;

    private final Transport transport;
    private final Resolver resolver;
    private final Loops loops;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Null for the shared network, which never closes. */
    private final @Nullable ChannelGroup sockets;

    private Network(Transport transport, int threads, Resolver resolver, boolean closeable) {
        this.transport = Objects.requireNonNull(transport, "transport");
        this.resolver = Objects.requireNonNull(resolver, "resolver");
        this.sockets = closeable ? new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true) : null;
        String name = transport.name().toLowerCase(Locale.ROOT);
        Throwable obstacle = transport.obstacle();
        if (obstacle != null) {
            throw new UnsupportedOperationException(
                    "The " + name + " transport does not work here; these do: " + Transport.available(), obstacle);
        }
        loops = new Loops(transport, Checks.positive(threads, "threads"));
    }

    /**
     * The process's own, with a loop for each core. Its transport is the one that the system property {@code
     * weft.net.transport} names, or else the best that starts. Closing it does nothing.
     */
    public static synchronized Network shared() {
        if (shared == null) {
            shared = firstToStart(Transport.candidates());
        }
        return shared;
    }

    /** An available transport may still not start: some kernels count io_uring's rings as locked memory. */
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
     * Makes a network with this many loops.
     *
     * @throws UnsupportedOperationException if the transport does not work here; the cause says why
     */
    public static Network open(Transport transport, int threads) {
        return open(transport, threads, Resolver.system());
    }

    /** The same, with its own way to look up host names. */
    public static Network open(Transport transport, int threads, Resolver resolver) {
        return new Network(transport, threads, resolver, true);
    }

    /** The transport in use. */
    public Transport transport() {
        return transport;
    }

    /** One of the loops, each in turn. A coroutine that runs there makes its connections there. */
    public Executor dispatcher() {
        return loops.next();
    }

    /** Listens on the loopback address; port 0 takes any that is free. Cancellation leaves nothing open. */
    @Suspends
    public Listener listen(int port) throws IOException {
        return listen(loopback(port));
    }

    /** Listens on an address; {@code new InetSocketAddress(port)} means all of them. Cancellation leaves nothing open. */
    @Suspends
    public Listener listen(InetSocketAddress address) throws IOException {
        return new Listener(Acceptor.bind(this, address, null));
    }

    /**
     * The same, for TLS. A failed handshake shows in that connection's first read or write. Cancellation leaves nothing
     * open.
     */
    @Suspends
    public Listener listen(InetSocketAddress address, Tls.Server tls) throws IOException {
        return new Listener(Acceptor.bind(this, address, Objects.requireNonNull(tls, "tls")));
    }

    /**
     * Connects to the first of a host's addresses that answers, giving each 30 seconds. Cancellation ends the attempt at
     * once, even during the look-up, and leaves nothing open.
     */
    @Suspends
    public Connection connect(String host, int port) throws IOException {
        return new Dialer(this, host, port, null).dial();
    }

    /** The same, and then completes a TLS handshake with that host. Cancellation leaves nothing open. */
    @Suspends
    public Connection connect(String host, int port, Tls.Client tls) throws IOException {
        return new Dialer(this, host, port, Objects.requireNonNull(tls, "tls")).dial();
    }

    /**
     * Closes every socket, without waiting. The threads end, except that io_uring's sleep until another network needs
     * them. Close a network after the scopes that use it.
     */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        if (sockets != null && !closed.getAndSet(true)) {
            sockets.close().addListener(allClosed -> loops.release());
        }
    }

    @Override
    public String toString() {
        return "Network[" + transport + "]";
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    Resolver resolver() {
        return resolver;
    }

    /** Puts a socket on the next loop, or if it is {@code outgoing}, on the caller's own where that is possible. */
    ChannelFuture register(Channel socket, boolean outgoing) {
        ChannelFuture registered = (outgoing ? loops.nearest() : loops.next()).register(socket);
        if (sockets != null) {
            sockets.add(socket);
        }
        return registered;
    }

    boolean isClosed() {
        return closed.get();
    }

    void requireOpen() throws SocketException {
        if (isClosed()) {
            throw new SocketException("The network is closed");
        }
    }
}
