package dev.weft.net;

import dev.weft.Suspends;

/**
 * Answers the requests of an {@link HttpServer}. It is called for many connections at once.
 *
 * <pre>{@code
 * HttpHandler handler = request -> switch (request.path()) {
 *     case "/echo" -> Response.ok().text(request.text());
 *     default -> throw new HttpException(404, "No such page");
 * };
 * }</pre>
 */
@FunctionalInterface
public interface HttpHandler {
    /**
     * Returns the response to a request. It runs on the connection's event loop, so it must not block: use {@link
     * dev.weft.Weft#blocking} for that. It is cancelled if the client goes away. An {@link HttpException} becomes its
     * status, and any other failure a 500.
     */
    @Suspends
    Response handle(Request request) throws Exception;
}
