package dev.weft.durable.format;

import org.jspecify.annotations.Nullable;

/** Why something cannot be saved or loaded. The API reports it as a {@code SnapshotException}. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
        super(reason);
    }

    public Refusal(String reason, @Nullable Throwable cause) {
        super(reason, cause);
    }

    public static Refusal malformed(String detail) {
        return new Refusal("the snapshot is malformed: " + detail);
    }

    /** The same refusal, with the place where it arose in front. */
    public Refusal at(String place) {
        return new Refusal(place + ": " + getMessage(), getCause());
    }
}
