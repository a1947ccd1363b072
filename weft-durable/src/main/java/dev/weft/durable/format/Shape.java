package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.List;

/** The type and the fields that the objects of one class share. It is encoded once, and copied into each snapshot. */
public final class Shape {
    private final String type;
    private final List<Node.Field> fields;
    final int fieldCount;
    final byte[] encoded;

    /** The type and the fields are those of a {@link Node}. */
    public Shape(String type, List<Node.Field> fields) {
        this.type = type;
        this.fields = List.copyOf(fields);
        this.fieldCount = fields.size();
        Output out = Output.unlimited();
        out.array(1 + 2 * fields.size());
        out.name(type);
        for (Node.Field field : fields) {
            out.name(field.name());
            out.name(field.type());
        }
        this.encoded = out.asByteString();
    }

    static Shape read(Input in) {
        int names = in.arrayAfter(1);
        Input.require(names % 2 == 0, "a field has no type");
        String type = in.text();
        List<Node.Field> fields = new ArrayList<>();
        while (fields.size() < names / 2) {
            fields.add(new Node.Field(in.text(), in.text()));
        }
        return new Shape(type, fields);
    }

    public String type() {
        return type;
    }

    public List<Node.Field> fields() {
        return fields;
    }
}
