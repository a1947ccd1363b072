package dev.weft.internal.util;

import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.VarHandle;

/** Finds variable handles without a {@code try} in every class that needs one. */
public final class Handles {
    private Handles() {}

    /** The handle of a field in the class that made {@code lookup}. */
    public static VarHandle field(Lookup lookup, String name, Class<?> type) {
        try {
            return lookup.findVarHandle(lookup.lookupClass(), name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
    }
}
