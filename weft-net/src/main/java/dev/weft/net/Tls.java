package dev.weft.net;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;

/**
 * Makes the TLS settings of a client or a server. They are immutable, and costly to make, so share them. A handshake
 * fails if it takes more than ten seconds.
 *
 * <pre>{@code
 * Weft.run(scope -> {
 *     Tls.Client tls = Tls.client();
 *     try (Connection server = Network.shared().connect("localhost", 8443, tls)) {
 *         server.write("HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n");
 *         System.out.println(server.readLine());
 *     }
 * });
 * }</pre>
 */
public final class Tls {
    private Tls() {}

    /** Returns settings for a client that trusts the JDK's certificate authorities. */
    public static Client client() throws IOException {
        return client(SslContextBuilder.forClient().build());
    }

    /**
     * Returns settings for a client that trusts only the certificates in a PEM file. It reads the file on the calling
     * thread.
     */
    public static Client client(Path trusted) throws IOException {
        try (InputStream certificates = Files.newInputStream(trusted)) {
            return client(
                    SslContextBuilder.forClient().trustManager(certificates).build());
        } catch (IllegalArgumentException invalid) {
            throw new SSLException(trusted + " holds no certificate in PEM form", invalid);
        }
    }

    /**
     * Returns settings for a client with any of Netty's settings, such as a certificate of its own. Host names are
     * still checked.
     */
    public static Client client(SslContext context) {
        if (!context.isClient()) {
            throw new IllegalArgumentException("The context is a server's; build it with SslContextBuilder.forClient");
        }
        return new Client(context, true);
    }

    /**
     * Returns settings for a server, from PEM files: its certificate chain, and its PKCS#8 key. It reads them on the
     * calling thread.
     */
    public static Server server(Path certificateChain, Path privateKey) throws IOException {
        try (InputStream chain = Files.newInputStream(certificateChain);
                InputStream key = Files.newInputStream(privateKey)) {
            return server(SslContextBuilder.forServer(chain, key).build());
        } catch (IllegalArgumentException invalid) {
            throw new SSLException(
                    "Expected a PEM certificate chain in " + certificateChain + " and a PEM PKCS#8 key in " + privateKey
                            + ": " + invalid.getMessage(),
                    invalid);
        }
    }

    /** Returns settings for a server with any of Netty's settings, such as demanding certificates of clients. */
    public static Server server(SslContext context) {
        if (!context.isServer()) {
            throw new IllegalArgumentException("The context is a client's; build it with SslContextBuilder.forServer");
        }
        return new Server(context);
    }

    /** A client's settings. The server's certificate must be trusted, and must name the host that was asked for. */
    public static final class Client {
        private final SslContext context;
        private final boolean checksHostName;

        private Client(SslContext context, boolean checksHostName) {
            this.context = context;
            this.checksHostName = checksHostName;
        }

        /**
         * Returns settings that accept a trusted certificate whatever host it names. That is safe only if the server's
         * own certificate is the only one that is trusted.
         */
        public Client withoutHostNameCheck() {
            return new Client(context, false);
        }

        SslHandler newHandler(String host, int port) {
            SslHandler handler = context.newHandler(ByteBufAllocator.DEFAULT, host, port);
            SSLParameters parameters = handler.engine().getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm(checksHostName ? "HTTPS" : "");
            handler.engine().setSSLParameters(parameters);
            return handler;
        }
    }

    /** A server's settings. */
    public static final class Server {
        private final SslContext context;

        private Server(SslContext context) {
            this.context = context;
        }

        SslHandler newHandler() {
            return context.newHandler(ByteBufAllocator.DEFAULT);
        }
    }
}
