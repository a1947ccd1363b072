package dev.weft.net;

import dev.weft.net.internal.http.Refusal;
import java.util.Objects;

/**
 * Refuses a request. A handler may throw one, and reading a request's body throws one if the body is too large, too
 * slow or malformed. The client gets the status, and the message as plain text; it is not reported as a failure.
 *
 * <pre>{@code
 * HttpHandler handler = request -> {
 *     if (request.parameter("id") == null) {
 *         throw new HttpException(400, "The parameter id is missing");
 *     }
 *     return Response.of(204);
 * };
 * }</pre>
 */
public final class HttpException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    /** Makes a refusal with a status from 400 to 599, and a message that the client will see. */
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

    static HttpException from(Refusal refusal) {
        HttpException visible = new HttpException(refusal.status(), Objects.requireNonNull(refusal.getMessage()));
        visible.initCause(refusal.getCause());
        return visible;
    }
}
