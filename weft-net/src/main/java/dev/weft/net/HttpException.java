package dev.weft.net;

import java.util.Objects;

/**
 * Refuses a request. A handler may throw one, and reading a request's body throws one if the body is too large, too slow
 * or malformed. The client gets the status, and the message as plain text; it is not reported as a failure.
 */
public final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    /** The status is from 400 to 599. */
    public HttpException(int status, String message) {
        super(Objects.requireNonNull(message, "message"));
        if (status < 400 || status > 599) {
            throw new IllegalArgumentException("status must be from 400 to 599, but is " + status);
        }
        this.status = status;
    }

    /** The status that the client gets. */
    public int status() {
        return status;
    }

    Response toResponse() {
        return Response.of(status).text(getMessage() + "\n");
    }
}
