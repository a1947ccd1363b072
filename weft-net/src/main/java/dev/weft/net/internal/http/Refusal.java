package dev.weft.net.internal.http;

/**
 * The server's own rejection of a request, with the status and message that the client gets. One that would reach a
 * handler is first turned into the public {@code HttpException}.
 */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    Refusal(int status, String message) {
        super(message);
        this.status = status;
    }

    public int status() {
        return status;
    }

    ResponseData toResponse() {
        return ResponseData.error(status, this);
    }
}
