package dev.weft.benchmarks.http;

import dev.weft.Weft;
import dev.weft.net.HttpServer;
import dev.weft.net.Response;
import java.io.IOException;

/** Weft's server as a user would start it, with every limit and timeout in force. */
public final class WeftServer {
    private WeftServer() {}

    public static void main(String[] args) throws IOException {
        Weft.run(scope -> {
            HttpServer server =
                    HttpServer.start(scope, 0, request -> Response.ok().text("Hello, World!"));
            System.out.println(server.port());
        });
    }
}
