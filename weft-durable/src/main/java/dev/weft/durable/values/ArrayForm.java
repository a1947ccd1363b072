package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays of one type. The items are the elements, but for a {@code byte[]}, which is one byte string. */
record ArrayForm(Class<?> component) implements Form {
    static final String PREFIX = "array ";

    /** {@code name} is such as {@code int[][]}. */
    static ArrayForm named(String name, Catalog catalog) {
        int bracket = name.indexOf('[');
        int dimensions = (name.length() - bracket) / 2;
        if (bracket < 0 || dimensions > 255 || !name.substring(bracket).equals("[]".repeat(dimensions))) {
            throw Refusal.malformed("an array has no valid type");
        }
        Class<?> component = catalog.classNamed(name.substring(0, bracket));
        for (int i = 1; i < dimensions; i++) {
            component = component.arrayType();
        }
        return new ArrayForm(component);
    }

    @Override
    public Node split(Object array) {
        String type = PREFIX + array.getClass().getTypeName();
        if (array instanceof byte[] bytes) {
            return Node.of(type, new Raw(bytes));
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (int i = 0, length = Array.getLength(array); i < length; i++) {
            items.add(Array.get(array, i));
        }
        return new Node(type, List.of(), items);
    }

    @Override
    public Object create(Node parts) {
        return component == byte.class
                ? parts.item(0, Raw.class).bytes().clone()
                : Array.newInstance(component, parts.items().size());
    }

    @Override
    public boolean isFilled() {
        return component != byte.class;
    }

    @Override
    public void fill(Object array, Node parts) {
        for (int i = 0; i < parts.items().size(); i++) {
            Array.set(array, i, parts.items().get(i));
        }
    }

    @Override
    public boolean hashesItems() {
        return false;
    }
}
