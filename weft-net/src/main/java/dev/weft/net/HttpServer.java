package dev.weft.net;

import dev.weft.Scope;
import dev.weft.Suspends;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A small HTTP/1.1 server. It is a task of the scope that it is started in, and runs until that scope is cancelled or it
 * is closed. Either way it stops gracefully: it accepts nothing more, closes idle connections, gives the requests in
 * progress their {@linkplain Builder#shutdownGrace grace}, and then cancels them.
 *
 * <pre>Weft.run(scope -> HttpServer.start(scope, 8080, request -> Response.ok().text("Hello")));</pre>
 */
public final class HttpServer implements AutoCloseable {
    private final Acceptor acceptor;
    private final InetSocketAddress address;
    private final HttpSessions sessions;

    private HttpServer(Acceptor acceptor, HttpSession.Service service) {
        this.acceptor = acceptor;
        this.address = acceptor.address();
        this.sessions = new HttpSessions(acceptor, service);
    }

    /**
     * Starts a server on a port of the loopback address, with the default limits; see {@link Builder#start}.
     * Cancellation leaves nothing open.
     */
    @Suspends
    public static HttpServer start(Scope scope, int port, HttpHandler handler) throws IOException {
        return builder().port(port).start(scope, handler);
    }

    /** For a server with other settings. */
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

    /** Begins a graceful stop. It does not wait; the scope does. */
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

    /** A server's settings. */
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

        /** A longer request line gets a 414. The default is 8 KB. */
        public Builder maxLineBytes(int bytes) {
            maxLineBytes = Checks.positive(bytes, "maxLineBytes");
            return this;
        }

        /** Headers that are larger, in all, get a 431. The default is 32 KB. */
        public Builder maxHeaderBytes(int bytes) {
            maxHeaderBytes = Checks.positive(bytes, "maxHeaderBytes");
            return this;
        }

        /** A larger request body gets a 413. The default is 16 MB. */
        public Builder maxBodyBytes(long bytes) {
            maxBodyBytes = Checks.notNegative(bytes, "maxBodyBytes");
            return this;
        }

        /** Any further connection gets a 503. The default is 10,000. */
        public Builder maxConnections(int count) {
            maxConnections = Checks.positive(count, "maxConnections");
            return this;
        }

        /** Headers that take longer from their first byte get a 408. The default is 10 seconds. */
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
            if (Objects.requireNonNull(limit, "shutdownGrace").isNegative()) {
                throw new IllegalArgumentException("shutdownGrace must not be negative, but is " + limit);
            }
            shutdownGrace = limit;
            return this;
        }

        /**
         * Is told, on the loop, when a handler or a response's body fails. By default that goes to the {@link
         * System.Logger} named after {@link HttpServer}.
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
            var service = new HttpSession.Service(Objects.requireNonNull(handler, "handler"), limits, onFailure);
            Acceptor acceptor = Acceptor.bind(network != null ? network : Network.shared(), address, tls);
            try {
                HttpServer server = new HttpServer(acceptor, service);
                scope.launch(server.toString(), acceptor.loop(), server.sessions::serve);
                return server;
            } catch (RuntimeException scopeEnded) {
                acceptor.close();
                throw scopeEnded;
            }
        }
    }
}
