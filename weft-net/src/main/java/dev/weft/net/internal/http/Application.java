package dev.weft.net.internal.http;

import dev.weft.Suspends;

/**
 * The user's side of a server, which lets this package call a handler without knowing the public types. Every method runs
 * on the connection's loop.
 *
 * @param <R> the form in which the user's code sees a request
 */
public interface Application<R> {
    /** Wraps a request. It is called once for each, so that the other two methods see the same object. */
    R wrap(RequestData request);

    /** Runs the handler, which is cancelled if the client goes away. */
    @Suspends
    ResponseData handle(R request) throws Exception;

    /** Reports a failure of the handler or of its response's body, and returns the response to send instead. */
    ResponseData recover(R request, Throwable failure);
}
