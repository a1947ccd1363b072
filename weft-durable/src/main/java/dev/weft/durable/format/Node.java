package dev.weft.durable.format;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object, taken apart. In a {@link Document} its items are scalars and {@link Ref}s; on the way in and out they are
 * the live values.
 *
 * @param type a built-in name such as {@code ArrayList}, or a form and a name such as {@code object shop.Order}
 * @param fields what each item is, for a type with fields; otherwise empty
 */
public record Node(String type, List<Field> fields, List<@Nullable Object> items) {
    /** A field and its declared type. */
    public record Field(String name, String type) {}

    public static Node of(String type, @Nullable Object... items) {
        return new Node(type, List.of(), Arrays.asList(items));
    }

    public Node with(List<@Nullable Object> otherItems) {
        return new Node(type, fields, otherItems);
    }

    /** An item that must be there, and of this class. */
    public <T> T item(int index, Class<T> expected) {
        Object item = index < items.size() ? items.get(index) : null;
        if (!expected.isInstance(item)) {
            throw Refusal.malformed("item " + index + " of " + type + " is no " + expected.getSimpleName());
        }
        return expected.cast(item);
    }
}
