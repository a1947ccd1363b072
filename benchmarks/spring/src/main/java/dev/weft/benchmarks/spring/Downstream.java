package dev.weft.benchmarks.spring;

import java.util.concurrent.TimeUnit;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The service that the handlers call. It answers after the given number of milliseconds, and prints its port. */
public final class Downstream {
    private Downstream() {}

    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] args) {
        long millis = Long.parseLong(args[0]);
        DisposableServer server = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) ->
                        response.sendString(Mono.create(sink -> request.withConnection(connection -> connection
                                .channel()
                                .eventLoop()
                                .schedule(() -> sink.success("ok"), millis, TimeUnit.MILLISECONDS)))))
                .bindNow();
        System.out.println(server.port());
        server.onDispose().block();
    }
}
