package dev.weft.console.web;

import com.sun.net.httpserver.HttpServer;
import dev.weft.durable.RunClient;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The port and the threads of one console. The JDK's server adds no dependency to the application that embeds it. */
public final class Server implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "weft-console"));
    private final HttpServer http;
    private final InetSocketAddress address;
    private final String token;

    public Server(RunClient engine, Settings settings) throws IOException {
        Routes routes = new Routes(engine, settings, threads);
        this.http = HttpServer.create(settings.address(), 0);
        this.address = http.getAddress();
        this.token = settings.token();
        http.createContext("/", routes);
        http.setExecutor(threads);
        http.start();
    }

    public InetSocketAddress address() {
        return address;
    }

    public URI uri() {
        InetAddress ip =
                address.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address.getAddress();
        String host = ip instanceof Inet6Address ? "[" + ip.getHostAddress() + "]" : ip.getHostAddress();
        return URI.create("http://" + host + ":" + address.getPort() + "/?token=" + token);
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdown();
    }
}
