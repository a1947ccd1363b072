package dev.weft.durable;

import dev.weft.durable.format.Refusal;

/** Something could not be saved or loaded. The message says where and why; nothing was changed. */
public final class SnapshotException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SnapshotException(String verb, Refusal refusal) {
        super("Cannot " + verb + ": " + refusal.getMessage(), refusal.getCause());
    }
}
