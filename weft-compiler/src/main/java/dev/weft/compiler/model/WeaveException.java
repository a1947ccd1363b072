package dev.weft.compiler.model;

import org.jspecify.annotations.Nullable;

/** A class cannot be woven. The message is complete: it names the class or method, the cause and the fix. */
public class WeaveException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;

    public WeaveException(String message) {
        this(message, 0, null);
    }

    public WeaveException(String message, int line, @Nullable Throwable cause) {
        super(message, cause);
        this.line = line;
    }

    /** The source line at fault, or 0 if none is known. */
    public int line() {
        return line;
    }
}
