package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Shape;
import java.util.List;

/** The {@code out}, {@code self} or {@code run} of a coroutine. It has no items, and a load supplies its own. */
public final class PortForm extends Form {
    public static final String TYPE = "port";

    private static final Shape SHAPE = new Shape(TYPE, List.of());

    private final Object port;

    public PortForm(Object port) {
        this.port = port;
    }

    @Override
    public void write(Object value, ItemSink out) {
        out.begin(SHAPE, 0);
    }

    @Override
    public Object create(ItemSource items) {
        return port;
    }
}
