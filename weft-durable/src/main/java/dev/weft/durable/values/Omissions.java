package dev.weft.durable.values;

import java.util.HashSet;
import java.util.Set;

/**
 * What a save leaves out because an earlier attempt failed on it. An exception must never fail a save, so it loses the
 * field that could not be stored. Nor should a variable that the code will not read again, merely because its value would
 * come back with another meaning.
 */
public final class Omissions {
    private record ExceptionField(Class<?> exception, int item, Class<?> value) {}

    private final Set<ExceptionField> fields = new HashSet<>();
    private boolean exceptionDetails;
    private boolean unreadVariables;

    /** Grows whenever something is added. Another attempt can succeed only if it has. */
    public int count() {
        return fields.size() + (exceptionDetails ? 1 : 0) + (unreadVariables ? 1 : 0);
    }

    public boolean omitsUnreadVariables() {
        return unreadVariables;
    }

    void omitUnreadVariables() {
        unreadVariables = true;
    }

    /** Whether exceptions are cut to their classes, short messages and root causes. */
    boolean omitsExceptionDetails() {
        return exceptionDetails;
    }

    void omitExceptionDetails() {
        exceptionDetails = true;
    }

    boolean omitsField(Throwable thrown, int item, Object value) {
        return fields.contains(new ExceptionField(thrown.getClass(), item, value.getClass()));
    }

    void omitField(Throwable thrown, int item, Object value) {
        fields.add(new ExceptionField(thrown.getClass(), item, value.getClass()));
    }
}
