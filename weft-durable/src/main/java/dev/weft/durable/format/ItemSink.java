package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes the live items of one object: all at once as a node, or one by one after {@link #begin}. */
public interface ItemSink {
    void take(Node parts);

    /** Refuses an object that is sure to take more bytes than are left, before it is copied. */
    default void requireRoom(long bytes) {}

    void begin(Shape shape, int items);

    default void addAll(Shape shape, @Nullable Object[] items) {
        begin(shape, items.length);
        for (Object item : items) {
            add(item);
        }
    }

    void add(@Nullable Object item);

    default void addInt(int item) {
        add(item);
    }

    default void addLong(long item) {
        add(item);
    }

    default void addFloat(float item) {
        add(item);
    }

    default void addDouble(double item) {
        add(item);
    }

    /** Keeps what it is given. */
    final class Collector implements ItemSink {
        private @Nullable Node node;

        @Override
        public void take(Node parts) {
            node = parts;
        }

        @Override
        public void begin(Shape shape, int items) {
            List<@Nullable Object> empty = new ArrayList<>(items);
            node = new Node(shape.type(), shape.fields(), empty);
        }

        @Override
        public void add(@Nullable Object item) {
            node().items().add(item);
        }

        public Node node() {
            return Objects.requireNonNull(node);
        }
    }
}
