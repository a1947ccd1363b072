package dev.weft.durable.format;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the live items of one object: all at once as a node, or one by one. An item of another type is refused. */
public interface ItemSource {
    /** All the items, however many have been taken. */
    Node node();

    List<Node.Field> fields();

    int size();

    @Nullable
    Object next();

    int nextInt();

    long nextLong();

    float nextFloat();

    double nextDouble();

    static ItemSource of(Node parts) {
        return new ItemSource() {
            private int taken;

            @Override
            public Node node() {
                return parts;
            }

            @Override
            public List<Node.Field> fields() {
                return parts.fields();
            }

            @Override
            public int size() {
                return parts.items().size();
            }

            @Override
            public @Nullable Object next() {
                return parts.items().get(taken++);
            }

            @Override
            public int nextInt() {
                return parts.item(taken++, Integer.class);
            }

            @Override
            public long nextLong() {
                return parts.item(taken++, Long.class);
            }

            @Override
            public float nextFloat() {
                return parts.item(taken++, Float.class);
            }

            @Override
            public double nextDouble() {
                return parts.item(taken++, Double.class);
            }
        };
    }
}
