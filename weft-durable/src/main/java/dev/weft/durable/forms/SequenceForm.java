package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Shape;
import java.util.Collection;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A list or a queue that keeps its elements in the order that they are added, and never looks at them. */
final class SequenceForm extends Form {
    private final Shape shape;
    private final IntFunction<Collection<@Nullable Object>> withRoomFor;

    SequenceForm(String type, IntFunction<Collection<@Nullable Object>> withRoomFor) {
        this.shape = new Shape(type, List.of());
        this.withRoomFor = withRoomFor;
    }

    @Override
    public void write(Object value, ItemSink out) {
        Collection<?> sequence = (Collection<?>) value;
        out.requireRoom(sequence.size());
        out.addAll(shape, sequence.toArray());
    }

    @Override
    public Object create(ItemSource items) {
        return withRoomFor.apply(items.size());
    }

    @Override
    public boolean isFilled() {
        return true;
    }

    @Override
    @SuppressWarnings("unchecked")
    public void fill(Object target, ItemSource items) {
        Collection<@Nullable Object> sequence = (Collection<@Nullable Object>) target;
        for (int left = items.size(); left > 0; left--) {
            sequence.add(items.next());
        }
    }
}
