package dev.weft.durable;

/** A run has failed or is stuck, so it has no result. The message has what the run threw, with its stack trace. */
public final class RunFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public RunFailedException(String message) {
        super(message);
    }
}
