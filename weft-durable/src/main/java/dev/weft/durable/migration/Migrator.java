package dev.weft.durable.migration;

import dev.weft.durable.format.Refusal;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The user's way to a local or field that is new or has changed its type. */
public interface Migrator {
    /** {@code old} has the stored values by name; each is built when it is asked for. */
    @Nullable
    Object apply(Map<String, Supplier<@Nullable Object>> old);

    /** Runs the migration, and converts its result to a type. */
    default @Nullable Object supply(String subject, Class<?> type, Map<String, Supplier<@Nullable Object>> old) {
        Object value;
        try {
            value = apply(old);
        } catch (RuntimeException e) {
            throw new Refusal("the migration of " + subject + " threw " + e, e);
        }
        return convert(subject, type, value);
    }

    /** Converts what a migration gave as an assignment would. */
    static @Nullable Object convert(String subject, Class<?> type, @Nullable Object value) {
        try {
            Object cell = Array.newInstance(type, 1);
            Array.set(cell, 0, value);
            return Array.get(cell, 0);
        } catch (IllegalArgumentException e) {
            String given = value == null ? "null" : "a " + value.getClass().getName();
            throw new Refusal("the migration of " + subject + " gave " + given + " for a " + type.getTypeName(), e);
        }
    }
}
