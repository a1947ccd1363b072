package dev.weft.net;

import dev.weft.Suspends;

/** Answers the requests of an {@link HttpServer}. */
@FunctionalInterface
public interface HttpHandler {
    /**
     * Runs on the connection's event loop, so it must not block: use {@link dev.weft.Weft#blocking} for that. It is
     * cancelled if the client goes away. An {@link HttpException} becomes its status, and any other failure a 500.
     */
    @Suspends
    Response handle(Request request) throws Exception;
}
