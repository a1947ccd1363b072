package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Lays out one snapshot. The caller begins each part here, in the order of the format, and writes its values to the
 * {@link Output}. An object may be written late, or again: its bytes then go at the end, and are put in order last.
 */
public final class Encoder {
    /** The outline, the frames, the value, the objects and the shapes. */
    static final int PARTS = 5;

    /** The head of the array of objects has a fixed size, since their number is known only at the end. */
    private static final int OBJECTS_HEAD = 1 + Integer.BYTES;

    private final Output out;
    private final List<Shape> shapes = new ArrayList<>();
    private int lastShape;

    /** For each object, where its bytes start, and the output's {@code nextObject} there. */
    private int[] starts;

    private int[] nextObjects;

    private int objectCount;
    private int objectsStart;
    private int nextObjectAtStart;
    private boolean isInOrder = true;

    public Encoder(Output out, int expectedObjects) {
        this.out = out;
        this.starts = new int[expectedObjects];
        this.nextObjects = new int[expectedObjects];
    }

    public static Refusal tooLarge(int maxBytes) {
        return Envelope.tooLarge(maxBytes);
    }

    /** {@code outline} is from {@link Outline#encode}. The frames follow, innermost first, and then the value. */
    public void begin(byte[] outline, int frames) {
        Envelope.begin(out);
        out.array(PARTS);
        out.copy(outline);
        out.array(frames);
    }

    /** A value for each of the site's variables follows. */
    public void beginFrame(int site, int variables) {
        out.array(1 + variables);
        out.integer(site);
    }

    public void beginObjects() {
        objectsStart = out.position;
        nextObjectAtStart = out.nextObject;
        out.simple(Cbor.ARRAY | Cbor.FOUR_BYTES);
        out.position = objectsStart + OBJECTS_HEAD;
    }

    /** The object's items follow. */
    public void beginObject(int index, Shape shape, int items) {
        place(index, out.position, out.nextObject);
        out.array(1 + items);
        out.integer(numberOf(shape));
    }

    /** Gives an object's bytes to another index. The old index must then be written again. */
    public void move(int from, int to) {
        place(to, starts[from], nextObjects[from]);
        isInOrder = false;
    }

    private void place(int index, int start, int nextObject) {
        if (index >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * index + 1);
            nextObjects = Arrays.copyOf(nextObjects, starts.length);
        }
        starts[index] = start;
        nextObjects[index] = nextObject;
        isInOrder &= index == objectCount;
        objectCount = Math.max(objectCount, index + 1);
    }

    /** A snapshot has few shapes, and long runs of each. */
    private int numberOf(Shape shape) {
        if (shapes.isEmpty() || shapes.get(lastShape) != shape) {
            lastShape = shapes.indexOf(shape);
            if (lastShape < 0) {
                lastShape = shapes.size();
                shapes.add(shape);
            }
        }
        return lastShape;
    }

    /** Reads back one object that has been written whole. */
    public Node node(int index) {
        Input in = inputAt(starts[index], nextObjects[index]);
        int items = in.arrayAfter(1);
        return Table.decode(in, shapes.get(in.integer()), items);
    }

    /** Reads back all the objects. The table does not see what is written later. */
    public Table table() {
        closeObjects();
        return new Table(inputAt(objectsStart, nextObjectAtStart), rest -> List.copyOf(shapes));
    }

    private Input inputAt(int position, int nextObject) {
        Input in = new Input(out.bytes, position, out.position);
        in.nextObject = nextObject;
        return in;
    }

    public byte[] finish() {
        closeObjects();
        out.array(shapes.size());
        for (Shape shape : shapes) {
            out.copy(shape.encoded);
        }
        return Envelope.seal(out);
    }

    private void closeObjects() {
        if (!isInOrder) {
            putInOrder();
        }
        Cbor.INTS.set(out.bytes, objectsStart + 1, objectCount);
    }

    private void putInOrder() {
        Input old = new Input(out.bytes, 0, out.position);
        out.bytes = out.bytes.clone();
        out.position = objectsStart + OBJECTS_HEAD;
        out.nextObject = nextObjectAtStart;
        for (int index = 0; index < objectCount; index++) {
            old.position = starts[index];
            old.nextObject = nextObjects[index];
            place(index, out.position, out.nextObject);
            copyObject(old);
        }
        isInOrder = true;
    }

    /** References are encoded anew, since each depends on those before it. */
    private void copyObject(Input old) {
        int values = old.array();
        out.array(values);
        for (int i = 0; i < values; i++) {
            int start = old.position;
            int target = old.skipValue();
            if (target == Input.NO_OBJECT) {
                out.copy(old.bytes, start, old.position);
            } else {
                out.reference(target);
            }
        }
    }
}
