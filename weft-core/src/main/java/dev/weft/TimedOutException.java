package dev.weft;

import java.time.Duration;

/** A {@link Weft#timeout} cancelled its body. Outside that body, this is a failure like any other. */
public final class TimedOutException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one whose message names the limit that ran out. */
    public TimedOutException(Duration limit) {
        super("Timed out after " + limit);
    }

    /** Makes one with a message of the caller's own. A stored one is rebuilt through this. */
    public TimedOutException(String message) {
        super(message);
    }
}
