package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Shape;
import java.nio.ByteBuffer;
import java.util.List;

/** A string that is an object in the table, because it is long or has half a surrogate pair. The writer of the table writes it itself. */
public final class StringForm extends Form {
    public static final Shape SHAPE = new Shape("String", List.of());
    public static final Form INSTANCE = new StringForm();

    private StringForm() {}

    /** The item for a string that UTF-8 has no code for. */
    public static Raw unitsOf(String text) {
        ByteBuffer units = ByteBuffer.allocate(2 * text.length());
        units.asCharBuffer().put(text);
        return new Raw(units.array());
    }

    @Override
    public Object create(ItemSource items) {
        Object content = items.size() == 1 ? items.next() : null;
        return content instanceof String
                ? content
                : ByteBuffer.wrap(items.node().item(0, Raw.class).bytes())
                        .asCharBuffer()
                        .toString();
    }
}
