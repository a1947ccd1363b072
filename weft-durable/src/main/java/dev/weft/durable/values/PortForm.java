package dev.weft.durable.values;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Shape;
import java.util.List;

/** The {@code out}, {@code self} or {@code run} of a coroutine. It has no items, and a load supplies its own. */
final class PortForm extends Form {
    private static final Shape SHAPE = new Shape(GraphWriter.PORT, List.of());

    private final Object port;

    PortForm(Object port) {
        this.port = port;
    }

    @Override
    void write(Object value, ItemSink out) {
        out.begin(SHAPE, 0);
    }

    @Override
    Object create(ItemSource items) {
        return port;
    }
}
