package dev.weft.durable.engine;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.store.Columns;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * Describes exceptions for the {@code error} column. An exception's own methods are the user's code, and may throw or
 * recurse without end. These methods always return, so that the run's end can be recorded.
 */
final class ErrorText {
    private ErrorText() {}

    /** Such as "Cannot load: the local total is new". */
    static String cannot(String verb, Throwable failure) {
        return Columns.text(
                "Cannot " + verb + ": " + (failure instanceof Refusal ? failure.getMessage() : trace(failure)));
    }

    /** The first line of an error, or nothing if there is no error. */
    static String headline(@Nullable String error) {
        return error == null ? "" : error.lines().findFirst().orElse("");
    }

    /** The stack trace, or as much of it as can be printed. */
    static String trace(Throwable failure) {
        StringWriter trace = new StringWriter();
        try {
            failure.printStackTrace(new PrintWriter(trace));
        } catch (Throwable unprintable) {
            if (trace.getBuffer().isEmpty()) {
                trace.append(failure.getClass().getName());
            }
            trace.append(" (printing it threw " + unprintable.getClass().getName() + ")");
        }
        return Columns.text(trace.toString().strip());
    }
}
