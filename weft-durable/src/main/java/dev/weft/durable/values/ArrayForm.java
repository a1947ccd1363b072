package dev.weft.durable.values;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.PackedArrays;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Shape;
import dev.weft.durable.forms.Form;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Arrays of one type. The items are the elements, but primitives are {@linkplain PackedArrays packed} into one. */
final class ArrayForm extends Form {
    static final String PREFIX = "array ";

    private final Class<?> component;
    private final Shape shape;

    private ArrayForm(Class<?> component, Shape shape) {
        this.component = component;
        this.shape = shape;
    }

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
        return new ArrayForm(component, new Shape(PREFIX + name, List.of()));
    }

    @Override
    public void write(Object array, ItemSink out) {
        if (array instanceof Object[] elements) {
            out.addAll(shape, elements);
        } else {
            out.requireRoom(PackedArrays.sizeOf(array));
            out.begin(shape, 1);
            out.add(PackedArrays.pack(array));
        }
    }

    @Override
    public Object create(ItemSource items) {
        if (!component.isPrimitive()) {
            return Array.newInstance(component, items.size());
        }
        List<@Nullable Object> stored = items.node().items();
        if (stored.size() == 1 && stored.get(0) instanceof Raw packed) {
            return PackedArrays.unpack(component, packed);
        }
        Object array = Array.newInstance(component, stored.size()); // Format 1 has an item for each element.
        for (int i = 0; i < stored.size(); i++) {
            Array.set(array, i, stored.get(i));
        }
        return array;
    }

    @Override
    public boolean isFilled() {
        return !component.isPrimitive();
    }

    @Override
    public void fill(Object array, ItemSource items) {
        Arrays.setAll((@Nullable Object[]) array, i -> items.next());
    }

    @Override
    public boolean hashesItems() {
        return false;
    }
}
