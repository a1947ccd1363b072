package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a snapshot, left in their bytes. One pass checks the structure, and notes where each object's items start
 * and which of them refer to objects. Those references are the table's edges, numbered in the order of the bytes.
 */
public final class Table {
    // The ints of a row. There is one more row than there are objects, which ends the last one's edges and bytes.
    private static final int START = 0;
    private static final int ITEMS = 1;
    private static final int SHAPE = 2;
    private static final int FIRST_EDGE = 3;
    private static final int NEXT_OBJECT = 4;
    private static final int ROW = 5;

    private final byte[] bytes;
    private final int size;
    private final int[] rows;
    private final Shape[] shapes;

    /** For each edge, the number of its item and the object that it leads to. */
    private int[] edges;

    /** Reads an array of objects, which must have all that the input has referred to. {@code shapesAfter} is given the input when that has been read. */
    Table(Input in, Function<Input, List<Shape>> shapesAfter) {
        bytes = in.bytes;
        size = in.array();
        Input.require(size < Input.MAX_OBJECTS, "it has too many objects");
        rows = new int[ROW * (size + 1)];
        edges = new int[4 * (size + 1)];
        int edgeCount = 0;
        for (int node = 0; node < size; node++) {
            edgeCount = scan(in, ROW * node, edgeCount);
        }
        in.requireWithin();
        Input.require(in.nextObject <= size, "it refers to an object that is not there");
        rows[ROW * size + START] = in.position;
        rows[ROW * size + FIRST_EDGE] = edgeCount;
        shapes = shapesAfter.apply(in).toArray(new Shape[0]);
        for (int node = 0; node < size; node++) {
            Input.require(shapeNumber(node) >= 0 && shapeNumber(node) < shapes.length, "an object has no shape");
            int fields = shape(node).fieldCount;
            Input.require(fields == 0 || fields == itemCount(node), "an object lacks fields");
        }
    }

    /** Fills in one row, and returns the number of the edge after its last. */
    private int scan(Input in, int row, int firstEdge) {
        int items = in.arrayAfter(1);
        rows[row + SHAPE] = in.integer();
        rows[row + START] = in.position;
        rows[row + NEXT_OBJECT] = in.nextObject;
        rows[row + ITEMS] = items;
        rows[row + FIRST_EDGE] = firstEdge;
        int edge = firstEdge;
        for (int item = 0; item < items; item++) {
            int target = in.skipValue();
            if (target != Input.NO_OBJECT) {
                if (2 * edge == edges.length) {
                    edges = Arrays.copyOf(edges, 2 * edges.length);
                }
                edges[2 * edge] = item;
                edges[2 * edge + 1] = target;
                edge++;
            }
        }
        return edge;
    }

    public int size() {
        return size;
    }

    public int shapeCount() {
        return shapes.length;
    }

    public int shapeNumber(int node) {
        return rows[ROW * node + SHAPE];
    }

    public Shape shape(int node) {
        return shapes[shapeNumber(node)];
    }

    public String type(int node) {
        return shape(node).type();
    }

    public int itemCount(int node) {
        return rows[ROW * node + ITEMS];
    }

    /** The size of an object's items, and of the few bytes that begin the next object. */
    public int byteCount(int node) {
        return rows[ROW * (node + 1) + START] - rows[ROW * node + START];
    }

    public int firstEdge(int node) {
        return rows[ROW * node + FIRST_EDGE];
    }

    /** The number after that of an object's last edge. */
    public int edgesEnd(int node) {
        return firstEdge(node + 1);
    }

    public int itemOf(int edge) {
        return edges[2 * edge];
    }

    public int targetOf(int edge) {
        return edges[2 * edge + 1];
    }

    /** A cursor to use with {@link #moveTo}. */
    public Input newCursor() {
        return new Input(bytes, 0, rows[ROW * size + START]);
    }

    /** Puts a cursor before the first item of an object. */
    public void moveTo(int node, Input cursor) {
        cursor.position = rows[ROW * node + START];
        cursor.nextObject = rows[ROW * node + NEXT_OBJECT];
    }

    /** Decodes an object. Its items are scalars and {@link Ref}s. */
    public Node node(int node) {
        Input in = newCursor();
        moveTo(node, in);
        return decode(in, shape(node), itemCount(node));
    }

    /** Decodes all the objects into a list that may be changed. */
    public List<Node> nodes() {
        List<Node> nodes = new ArrayList<>(size);
        while (nodes.size() < size) {
            nodes.add(node(nodes.size()));
        }
        return nodes;
    }

    static Node decode(Input in, Shape shape, int itemCount) {
        @Nullable Object[] items = new Object[itemCount];
        for (int i = 0; i < itemCount; i++) {
            items[i] = in.value();
        }
        return new Node(shape.type(), shape.fields(), Arrays.asList(items));
    }
}
