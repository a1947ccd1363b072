package dev.weft.durable.format;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values that have no identity in a snapshot: strings, boxed primitives and byte strings. */
public final class Scalars {
    public static final Set<Class<?>> CLASSES = Set.of(
            String.class,
            Integer.class,
            Long.class,
            Boolean.class,
            Double.class,
            Float.class,
            Character.class,
            Short.class,
            Byte.class,
            Raw.class);

    private Scalars() {}

    /** Tests for the {@link #CLASSES} without hashing. */
    public static boolean isScalar(@Nullable Object value) {
        return value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Float
                || value instanceof Character
                || value instanceof Short
                || value instanceof Byte
                || value instanceof Raw;
    }

    /** Whether two values are one object, or equal scalars. */
    public static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return one == other || (one != null && isScalar(one) && one.equals(other));
    }
}
