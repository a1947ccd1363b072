package dev.weft.console;

import static java.util.Objects.requireNonNull;

import dev.weft.console.web.Server;
import dev.weft.console.web.Settings;
import dev.weft.durable.RunClient;
import dev.weft.durable.cli.ValueType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A web page on which operators find, inspect and steer an engine's runs. It has a port and threads of its own, which
 * keep the JVM alive until it is closed.
 *
 * <pre>{@code
 * try (var engine = dev.weft.durable.Engine.sqlite(Path.of("runs.db"));
 *         RunConsole console = RunConsole.builder(engine).port(8471).start()) {
 *     System.out.println("Open " + console.uri());
 *     Weft.sleep(Duration.ofHours(1));
 * }
 * }</pre>
 *
 * <p>It listens on loopback unless told otherwise, and shows nothing to a browser that lacks its token. Whoever has the
 * token can read every stored variable and, unless the console is {@linkplain Builder#readOnly read-only}, end any run.
 */
public final class RunConsole implements AutoCloseable {
    private final Server server;

    private RunConsole(Server server) {
        this.server = server;
    }

    /** Begins a console for an engine, which may be a worker or only a client. Closing the console leaves it open. */
    public static Builder builder(RunClient engine) {
        return new Builder(requireNonNull(engine, "engine"));
    }

    /** The address to open in a browser. It holds the token, so treat it as a password. */
    public URI uri() {
        return server.uri();
    }

    /** The address that it listens on. */
    public InetSocketAddress address() {
        return server.address();
    }

    /** Frees the port and drops its connections. An action that has reached the engine still takes effect. */
    @Override
    public void close() {
        server.close();
    }

    /** Says where a console listens, and what it lets operators do. */
    public static final class Builder {
        private final RunClient engine;
        private final Set<String> hosts = new HashSet<>();
        private final List<ValueType> types = new ArrayList<>(ValueType.BUILT_IN);
        private InetAddress address = InetAddress.getLoopbackAddress();
        private int port;
        private String title = "";
        private boolean readOnly;
        private @Nullable String token;

        private Builder(RunClient engine) {
            this.engine = engine;
        }

        /** The port to listen on. The default, 0, takes a free one. */
        public Builder port(int port) {
            if (port < 0 || port > 65_535) {
                throw new IllegalArgumentException("port must be from 0 to 65535, but is " + port);
            }
            this.port = port;
            return this;
        }

        /** Listens on this address in place of loopback. The console speaks plain HTTP, so put TLS in front of it. */
        public Builder bind(InetAddress address) {
            this.address = requireNonNull(address, "address");
            return this;
        }

        /**
         * Also answers browsers that know the console by this name, such as a proxy's. It always answers to {@code
         * localhost}, and to the IP address that it was reached on.
         *
         * @throws IllegalArgumentException if the name has a scheme, a port or a wildcard
         */
        public Builder allowHost(String name) {
            if (!requireNonNull(name, "name").matches("[\\w.-]+")) {
                throw new IllegalArgumentException(
                        "A host is a name such as ops.example.com, with no scheme or port, but is \"" + name + "\"");
            }
            hosts.add(name.toLowerCase(Locale.ROOT));
            return this;
        }

        /**
         * Uses this token in place of a random one, so that browsers stay signed in across restarts.
         *
         * @throws IllegalArgumentException unless it is 16 to 256 ASCII letters, digits, hyphens and underscores
         */
        public Builder token(String token) {
            if (!requireNonNull(token, "token").matches("[\\w-]{16,256}")) {
                throw new IllegalArgumentException(
                        "A token must be 16 to 256 letters, digits, hyphens and underscores");
            }
            this.token = token;
            return this;
        }

        /** Shows this text on every page, so that operators know which database they are about to change. */
        public Builder title(String title) {
            this.title = requireNonNull(title, "title");
            return this;
        }

        /**
         * Offers these classes for inputs and payloads, which operators then write as JSON. The engine must be able to
         * store them. Text, numbers and plain JSON are always offered, and no other class is ever loaded for a request.
         */
        public Builder types(Class<?>... classes) {
            List.of(classes).forEach(type -> types.add(ValueType.of(type)));
            return this;
        }

        /** Hides the buttons that change runs, and refuses their requests. */
        public Builder readOnly() {
            readOnly = true;
            return this;
        }

        /**
         * Starts to listen.
         *
         * @throws IOException if the port is taken, or the address is not this machine's
         */
        public RunConsole start() throws IOException {
            Settings settings = new Settings(
                    new InetSocketAddress(address, port),
                    token == null ? randomToken() : token,
                    Set.copyOf(hosts),
                    title,
                    List.copyOf(types),
                    readOnly);
            return new RunConsole(new Server(engine, settings));
        }

        private static String randomToken() {
            byte[] bytes = new byte[16];
            new SecureRandom().nextBytes(bytes);
            return HexFormat.of().formatHex(bytes);
        }
    }
}
