package dev.weft.durable.values;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.reflect.Reflection;
import dev.weft.durable.views.EntryLinker;
import dev.weft.durable.views.LooseViews;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells whether a value, with all that it leads to, can never change and can be stored by value. When in doubt, it cannot. */
final class Immutability {
    private static final int MAX_DEPTH = 32;

    private final Catalog catalog;
    private final IdentityHashMap<Object, Boolean> known = new IdentityHashMap<>();

    Immutability(Catalog catalog) {
        this.catalog = catalog;
    }

    boolean holdsFor(@Nullable Object value) {
        return test(value, 0, true);
    }

    boolean holdsForAll(Collection<?> values) {
        return testAll(values, 0, true);
    }

    /** Whether the object itself cannot change, whatever its contents may do. */
    boolean holdsAtTop(Object value) {
        return partsOf(value) != null;
    }

    /** What lies beneath a codec is that codec's affair, and need not have a form. */
    private boolean test(@Nullable Object value, int depth, boolean needsForm) {
        if (value == null || Scalars.isScalar(value)) {
            return true;
        } else if (value instanceof Enum) {
            return !needsForm || hasForm(value);
        }
        Boolean result = known.putIfAbsent(value, false); // A cycle has a mutable link.
        if (result != null) {
            return result;
        }
        boolean encoded = catalog.declared.codecFor(value.getClass()) != null;
        Collection<?> parts = depth < MAX_DEPTH && (!needsForm || hasForm(value)) ? partsOf(value) : null;
        boolean immutable = parts != null && testAll(parts, depth + 1, needsForm && !encoded);
        known.put(value, immutable);
        return immutable;
    }

    private boolean testAll(Collection<?> values, int depth, boolean needsForm) {
        for (Object value : values) {
            if (!test(value, depth, needsForm)) {
                return false;
            }
        }
        return true;
    }

    private boolean hasForm(Object value) {
        try {
            return catalog.formByValue(value) != null;
        } catch (Refusal refusal) {
            return false;
        }
    }

    /** Null if the object itself can change. */
    private @Nullable Collection<?> partsOf(Object value) {
        Class<?> type = value.getClass();
        if (value instanceof Enum || (type.isArray() && Array.getLength(value) == 0)) {
            return List.of();
        } else if (type.isArray()) {
            return null;
        } else if (!Reflection.isJdk(type)) {
            return catalog.fixedFieldsOf(type)
                    .map(fields -> valuesOf(fields, value))
                    .orElse(null);
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        } else if (value instanceof Map.Entry<?, ?> entry) {
            return EntryLinker.isConstant(entry) ? Arrays.asList(entry.getKey(), entry.getValue()) : null;
        } else if (value instanceof Collection || value instanceof Map) {
            return catalog.table.isImmutable(type) ? LooseViews.contentsOf(value) : null;
        }
        // A class of the JDK that has a codec, such as Pattern, is taken to be a value.
        boolean isValue = catalog.table.isImmutable(type)
                || (catalog.declared.codecFor(type) != null && !(value instanceof Throwable));
        return isValue ? List.of() : null;
    }

    private static Collection<?> valuesOf(List<Field> fields, Object target) {
        @Nullable Object[] values = new Object[fields.size()];
        Arrays.setAll(values, i -> Reflection.get(fields.get(i), target));
        return Arrays.asList(values);
    }
}
