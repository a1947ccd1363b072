package dev.weft.net;

import dev.weft.Scope;
import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.socket.Acceptor;
import dev.weft.net.internal.socket.TcpConnection;
import dev.weft.net.internal.util.Checks;
import dev.weft.net.internal.util.Failures;
import java.io.EOFException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.channels.ClosedChannelException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;

/**
 * A socket that listens for TCP connections. Get one from {@link Network#listen(int)}, and either {@linkplain
 * #serve(SuspendingConsumer) serve} it or call {@link #accept()} in a loop. Any thread may use it.
 *
 * <pre>{@code
 * Weft.run(scope -> {
 *     Listener listener = Network.shared().listen(7000);
 *     listener.serve(client -> client.lines().forEach(line -> client.write(line + "\n")));
 * });
 * }</pre>
 */
public final class Listener implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 10_000;

    private final Acceptor acceptor;
    private final InetSocketAddress address;

    Listener(Acceptor acceptor) {
        this.acceptor = acceptor;
        this.address = acceptor.address();
    }

    /** The address that it listens on. */
    public InetSocketAddress address() {
        return address;
    }

    /** The port that it listens on, which matters if it was asked for port 0. */
    public int port() {
        return address.getPort();
    }

    /**
     * Waits for a connection, which the caller must close. Cancellation ends the wait, and loses none.
     *
     * @throws SocketException if the listener is closed
     */
    @Suspends
    public Connection accept() throws IOException {
        TcpConnection connection = acceptor.next();
        if (connection == null) {
            throw new SocketException("The listener on " + address + " is closed");
        }
        return new Connection(connection);
    }

    /**
     * Runs the handler for each connection, in a task on that connection's loop, and closes the connection after it.
     * While 10,000 are open, further ones are closed at once. A handler's failure goes to the {@link System.Logger}
     * named after this class: a socket's as {@code DEBUG}, since any peer can cause one, and the rest as {@code ERROR}.
     *
     * <p>This returns once the listener is closed and the handlers have ended. Cancellation cancels them, waits for
     * them, and closes the listener.
     */
    @Suspends
    public void serve(SuspendingConsumer<Connection, ?> handler) {
        serve(MAX_CONNECTIONS, this::log, handler);
    }

    /**
     * Runs the handler for each connection, in a task on that connection's loop, and closes the connection after it. One
     * that would pass {@code maxConnections} is closed at once. A handler's failure goes to {@code onFailure}, and the
     * others go on.
     *
     * <p>This returns once the listener is closed and the handlers have ended. Cancellation cancels them, waits for them,
     * and closes the listener.
     */
    @Suspends
    public void serve(
            int maxConnections, Consumer<? super Throwable> onFailure, SuspendingConsumer<Connection, ?> handler) {
        Checks.positive(maxConnections, "maxConnections");
        Objects.requireNonNull(handler, "handler");
        AtomicInteger open = new AtomicInteger();
        Weft.supervise(onFailure, scope -> {
            try {
                for (TcpConnection next = acceptor.next(); next != null; next = acceptor.next()) {
                    if (open.get() < maxConnections) {
                        launch(scope, new Connection(next), open, handler);
                    } else {
                        next.close();
                    }
                }
            } finally {
                acceptor.closeAndWait();
            }
        });
    }

    private static void launch(
            Scope scope, Connection connection, AtomicInteger open, SuspendingConsumer<Connection, ?> handler) {
        open.incrementAndGet();
        scope.launch(connection.dispatcher(), () -> {
            try {
                handler.accept(connection);
            } finally {
                open.decrementAndGet();
                connection.close();
            }
        });
    }

    private void log(Throwable failure) {
        Throwable real = Failures.unwrap(failure);
        boolean fromPeer = real instanceof SocketException
                || real instanceof ClosedChannelException
                || real instanceof EOFException
                || real instanceof ProtocolException
                || real instanceof SSLException;
        Level level = fromPeer ? Level.DEBUG : Level.ERROR;
        System.getLogger(Listener.class.getName()).log(level, "A connection to " + address + " failed", failure);
    }

    /**
     * Stops listening, without waiting; this process may listen on the port again at once. Connections that were accepted
     * stay open.
     */
    @Override
    public void close() {
        acceptor.close();
    }

    @Override
    public String toString() {
        return "Listener[" + address + "]";
    }
}
