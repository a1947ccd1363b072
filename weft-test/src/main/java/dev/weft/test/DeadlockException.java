package dev.weft.test;

import dev.weft.Dump;

/** No task of a simulation can ever run again. The message gives each one's name, wait and stack. */
public final class DeadlockException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final transient Dump dump;

    DeadlockException(String message, Dump dump, String threads) {
        super(message + dump + threads);
        this.dump = dump;
    }

    /** The tasks as they stood, before the simulation cancelled them. It does not survive serialization. */
    public Dump dump() {
        return dump;
    }
}
