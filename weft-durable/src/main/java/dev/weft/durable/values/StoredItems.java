package dev.weft.durable.values;

import dev.weft.durable.format.Input;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Shape;
import dev.weft.durable.format.Table;
import dev.weft.durable.forms.Form;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the items of one stored object after another from their bytes, with live objects in place of references. */
final class StoredItems implements ItemSource {
    private static final Set<String> HOLDING_BYTES = Set.of(
            "String",
            "BigInteger",
            "BigDecimal",
            "BitSet",
            "array boolean[]",
            "array byte[]",
            "array short[]",
            "array char[]",
            "array int[]",
            "array long[]",
            "array float[]",
            "array double[]");

    private final Table table;
    private final @Nullable Object[] objects;
    private final Input in;
    private int index;
    private @Nullable Node node;

    /** {@code objects} has each object of the table, or null while it does not exist. */
    StoredItems(Table table, @Nullable Object[] objects) {
        this.table = table;
        this.objects = objects;
        this.in = table.newCursor();
    }

    /** Turns to the first item of another object. */
    StoredItems of(int object) {
        index = object;
        node = null;
        table.moveTo(object, in);
        return this;
    }

    @Override
    public Node node() {
        if (node == null) {
            table.moveTo(index, in);
            @Nullable Object[] items = new Object[size()];
            for (int i = 0; i < items.length; i++) {
                items[i] = next();
            }
            table.moveTo(index, in);
            Shape shape = table.shape(index);
            node = new Node(shape.type(), shape.fields(), Arrays.asList(items));
        }
        return node;
    }

    @Override
    public List<Node.Field> fields() {
        return table.shape(index).fields();
    }

    @Override
    public int size() {
        return table.itemCount(index);
    }

    @Override
    public @Nullable Object next() {
        if (in.isAtText()) {
            return in.text();
        } else if (in.isAtReference()) {
            Object target = objects[in.reference()];
            return target == null ? Form.PENDING : target;
        }
        Object value = in.value();
        if (value instanceof Raw && !holdsBytes(table.type(index))) {
            throw misplacedBytes();
        }
        return value;
    }

    static boolean holdsBytes(String type) {
        return HOLDING_BYTES.contains(type);
    }

    static Refusal misplacedBytes() {
        return Refusal.malformed("a byte string stands where a value should");
    }

    @Override
    public int nextInt() {
        return in.integer();
    }

    @Override
    public long nextLong() {
        return in.longValue();
    }

    @Override
    public float nextFloat() {
        return in.floatValue();
    }

    @Override
    public double nextDouble() {
        return in.doubleValue();
    }
}
