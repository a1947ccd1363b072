package dev.weft.net;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.net.internal.http.HttpLimits;
import dev.weft.net.internal.http.HttpSessions;
import dev.weft.net.internal.socket.Acceptor;
import dev.weft.net.internal.util.Checks;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A small HTTP/1.1 server, whose handler is straight-line code that may suspend.
 *
 * <pre>{@code
 * Weft.run(scope -> HttpServer.start(scope, 8080, request -> Response.ok().text("Hello")));
 * }</pre>
 *
 * <p>It is a task of the scope that it is started in, and runs until that scope is cancelled or it is closed. Either
 * way it stops gracefully: it accepts nothing more, closes idle connections, gives the requests in progress their
 * {@linkplain Builder#shutdownGrace grace period}, and then cancels them.
 */
public final class HttpServer implements AutoCloseable {
    private final Acceptor acceptor;
    private final InetSocketAddress address;
    private final HttpSessions sessions;

    private HttpServer(Acceptor acceptor, HandlerAdapter application, HttpLimits limits) {
        this.acceptor = acceptor;
        this.address = acceptor.address();
        this.sessions = new HttpSessions(acceptor, application, limits);
    }

    /**
     * Binds a port of the loopback address, and starts serving with the default limits, in a task of the scope. Port 0
     * takes any that is free. Handlers inherit the caller's coroutine-locals. Cancellation leaves nothing open.
     *
     * @throws java.net.BindException if the port cannot be had
     */
    @Suspends
    public static HttpServer start(Scope scope, int port, HttpHandler handler) throws IOException {
        return builder().port(port).start(scope, handler);
    }

    /** Returns a builder, for a server with its own address, limits or TLS. */
    public static Builder builder() {
        return new Builder();
    }

    /** The address that it listens on. */
    public InetSocketAddress address() {
        return address;
    }

    /** The port that it listens on, which matters if it was asked for port 0. */
    public int port() {
        return address.getPort();
    }

    /** How many connections it is serving. */
    public int connections() {
        return sessions.count();
    }

    /** Begins a graceful stop, without waiting for it. The scope that the server was started in ends only after it. */
    @Override
    public void close() {
        acceptor.close();
    }

    @Override
    public String toString() {
        return "HttpServer[" + address + "]";
    }

    private static void log(Request request, Throwable failure) {
        System.getLogger(HttpServer.class.getName()).log(Level.ERROR, "Failed to answer " + request, failure);
    }

    /**
     * A server's settings.
     *
     * <pre>{@code
     * Weft.run(scope -> HttpServer.builder()
     *         .port(8080)
     *         .maxBodyBytes(1 << 20)
     *         .start(scope, request -> Response.ok().text(request.text())));
     * }</pre>
     */
    public static final class Builder {
        private @Nullable Network network;
        private InetSocketAddress address = Network.loopback(0);
        private Tls.@Nullable Server tls;
        private int maxLineBytes = 8 * 1024;
        private int maxHeaderBytes = 32 * 1024;
        private long maxBodyBytes = 16 * 1024 * 1024;
        private int maxConnections = 10_000;
        private Duration headerTimeout = Duration.ofSeconds(10);
        private Duration idleTimeout = Duration.ofSeconds(60);
        private Duration shutdownGrace = Duration.ofSeconds(10);
        private BiConsumer<Request, Throwable> onFailure = HttpServer::log;

        private Builder() {}

        /** The loops to run on; by default {@link Network#shared()}. */
        public Builder network(Network network) {
            this.network = Objects.requireNonNull(network, "network");
            return this;
        }

        /** The port to listen on; by default 0, which takes any that is free. */
        public Builder port(int port) {
            address = new InetSocketAddress(address.getAddress(), port);
            return this;
        }

        /** The address and port to listen on; by default, loopback. {@code new InetSocketAddress(port)} means all. */
        public Builder address(InetSocketAddress address) {
            if (address.isUnresolved()) {
                throw new IllegalArgumentException("Cannot listen on " + address);
            }
            this.address = address;
            return this;
        }

        /** Serves HTTPS. */
        public Builder tls(Tls.Server tls) {
            this.tls = Objects.requireNonNull(tls, "tls");
            return this;
        }

        /** Limits the request line; a longer one gets a 414. The default is 8 KB. */
        public Builder maxLineBytes(int bytes) {
            maxLineBytes = Checks.positive(bytes, "maxLineBytes");
            return this;
        }

        /** Limits the total size of a request's headers; larger ones get a 431. The default is 32 KB. */
        public Builder maxHeaderBytes(int bytes) {
            maxHeaderBytes = Checks.positive(bytes, "maxHeaderBytes");
            return this;
        }

        /** Limits a request's body; a larger one gets a 413. The default is 16 MB. */
        public Builder maxBodyBytes(long bytes) {
            maxBodyBytes = Checks.notNegative(bytes, "maxBodyBytes");
            return this;
        }

        /** Limits the connections that are served at once; any further one gets a 503. The default is 10,000. */
        public Builder maxConnections(int count) {
            maxConnections = Checks.positive(count, "maxConnections");
            return this;
        }

        /**
         * Limits the time from a request's first byte to the end of its headers; a slower one gets a 408. The default
         * is 10 seconds.
         */
        public Builder headerTimeout(Duration limit) {
            headerTimeout = Checks.positive(limit, "headerTimeout");
            return this;
        }

        /**
         * How long to wait for a client to start a request, to send more of a body (it then gets a 408), or to take more
         * of a response. The default is 60 seconds.
         */
        public Builder idleTimeout(Duration limit) {
            idleTimeout = Checks.positive(limit, "idleTimeout");
            return this;
        }

        /** How long requests in progress may take once the server is stopping. The default is 10 seconds. */
        public Builder shutdownGrace(Duration limit) {
            shutdownGrace = Checks.notNegative(limit, "shutdownGrace");
            return this;
        }

        /**
         * Sets what is called, on the connection's loop, when a handler or a response's body fails. By default the
         * failure goes to the {@link System.Logger} named after {@link HttpServer}.
         */
        public Builder onFailure(BiConsumer<Request, Throwable> onFailure) {
            this.onFailure = Objects.requireNonNull(onFailure, "onFailure");
            return this;
        }

        /**
         * Binds the port, and starts serving in a task of the scope. Handlers inherit the caller's coroutine-locals.
         * Cancellation leaves nothing open.
         *
         * @throws java.net.BindException if the port cannot be had
         */
        @Suspends
        public HttpServer start(Scope scope, HttpHandler handler) throws IOException {
            Objects.requireNonNull(scope, "scope");
            HttpLimits limits = new HttpLimits(
                    maxLineBytes,
                    maxHeaderBytes,
                    maxBodyBytes,
                    maxConnections,
                    headerTimeout,
                    idleTimeout,
                    shutdownGrace);
            var application = new HandlerAdapter(Objects.requireNonNull(handler, "handler"), onFailure);
            Acceptor acceptor = (network != null ? network : Network.shared()).bind(address, tls);
            try {
                HttpServer server = new HttpServer(acceptor, application, limits);
                scope.launch(server.toString(), acceptor.loop(), server.sessions::serve);
                return server;
            } catch (RuntimeException scopeEnded) {
                acceptor.close();
                throw scopeEnded;
            }
        }
    }
}
