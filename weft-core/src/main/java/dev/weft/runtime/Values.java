package dev.weft.runtime;

import dev.weft.runtime.Frame.R10P6;
import dev.weft.runtime.Frame.R2;
import dev.weft.runtime.Frame.R2P1;
import dev.weft.runtime.Frame.R4P2;
import dev.weft.runtime.Frame.R6P3;
import dev.weft.runtime.Frame.Wide;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads and writes the values of a suspended frame, as its {@link Point} describes them. */
public final class Values {
    private static final int REFERENCE_FIELDS = 10;
    private static final int PRIMITIVE_FIELDS = 6;

    private Values() {}

    /** Returns one value. A primitive comes in the box of its descriptor. */
    public static @Nullable Object get(Frame frame, Point.Value value) {
        if (isReference(value)) {
            return reference(frame, value.index());
        }
        long bits = primitive(frame, value.index());
        return switch (value.descriptor()) {
            case "Z" -> Boolean.valueOf(bits != 0);
            case "B" -> Byte.valueOf((byte) bits);
            case "C" -> Character.valueOf((char) bits);
            case "S" -> Short.valueOf((short) bits);
            case "I" -> Integer.valueOf((int) bits);
            case "F" -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case "D" -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Long.valueOf(bits);
        };
    }

    /** The reverse of {@link #get}. The type of a reference goes unchecked until the frame is resumed. */
    public static void set(Frame frame, Point.Value value, @Nullable Object content) {
        if (isReference(value)) {
            setReference(frame, value.index(), content);
            return;
        }
        Object box = Objects.requireNonNull(content, "A primitive cannot be null");
        long bits = switch (value.descriptor()) {
            case "Z" -> (Boolean) box ? 1 : 0;
            case "B" -> (Byte) box;
            case "C" -> (Character) box;
            case "S" -> (Short) box;
            case "I" -> (Integer) box;
            case "F" -> Float.floatToRawIntBits((Float) box);
            case "D" -> Double.doubleToRawLongBits((Double) box);
            default -> (Long) box;
        };
        setPrimitive(frame, value.index(), bits);
    }

    /** How many values a method's frame needs beyond the fields of the largest fixed frame. */
    public record Room(int references, int primitives) {}

    /** This reads all the method's points, so keep the result. */
    public static Room roomFor(Code code) {
        int references = 0;
        int primitives = 0;
        // The method keeps this frame from point to point, so there must be room for the values of each.
        for (int i = 0; i < code.pointCount(); i++) {
            for (Point.Value value : code.point(i).values()) {
                if (isReference(value)) {
                    references = Math.max(references, value.index() + 1 - REFERENCE_FIELDS);
                } else {
                    primitives = Math.max(primitives, value.index() + 1 - PRIMITIVE_FIELDS);
                }
            }
        }
        return new Room(references, primitives);
    }

    /** Makes a frame that is suspended at a point of {@code code}, with null or zero for each of its values. */
    public static Frame blank(Code code, Room room, int point, @Nullable Frame caller) {
        Frame frame = new Wide(code, room.references, room.primitives);
        frame.point = Objects.checkIndex(point, code.pointCount());
        frame.caller = caller;
        return frame;
    }

    static boolean isReference(Point.Value value) {
        return value.descriptor().length() > 1;
    }

    static @Nullable Object reference(Frame frame, int index) {
        return switch (index) {
            case 0 -> ((R2) frame).r0;
            case 1 -> ((R2) frame).r1;
            case 2 -> ((R4P2) frame).r2;
            case 3 -> ((R4P2) frame).r3;
            case 4 -> ((R6P3) frame).r4;
            case 5 -> ((R6P3) frame).r5;
            case 6 -> ((R10P6) frame).r6;
            case 7 -> ((R10P6) frame).r7;
            case 8 -> ((R10P6) frame).r8;
            case 9 -> ((R10P6) frame).r9;
            default -> ((Wide) frame).references[index - REFERENCE_FIELDS];
        };
    }

    static void setReference(Frame frame, int index, @Nullable Object content) {
        switch (index) {
            case 0 -> ((R2) frame).r0 = content;
            case 1 -> ((R2) frame).r1 = content;
            case 2 -> ((R4P2) frame).r2 = content;
            case 3 -> ((R4P2) frame).r3 = content;
            case 4 -> ((R6P3) frame).r4 = content;
            case 5 -> ((R6P3) frame).r5 = content;
            case 6 -> ((R10P6) frame).r6 = content;
            case 7 -> ((R10P6) frame).r7 = content;
            case 8 -> ((R10P6) frame).r8 = content;
            case 9 -> ((R10P6) frame).r9 = content;
            default -> ((Wide) frame).references[index - REFERENCE_FIELDS] = content;
        }
    }

    static long primitive(Frame frame, int index) {
        return switch (index) {
            case 0 -> ((R2P1) frame).p0;
            case 1 -> ((R4P2) frame).p1;
            case 2 -> ((R6P3) frame).p2;
            case 3 -> ((R10P6) frame).p3;
            case 4 -> ((R10P6) frame).p4;
            case 5 -> ((R10P6) frame).p5;
            default -> ((Wide) frame).primitives[index - PRIMITIVE_FIELDS];
        };
    }

    private static void setPrimitive(Frame frame, int index, long bits) {
        switch (index) {
            case 0 -> ((R2P1) frame).p0 = bits;
            case 1 -> ((R4P2) frame).p1 = bits;
            case 2 -> ((R6P3) frame).p2 = bits;
            case 3 -> ((R10P6) frame).p3 = bits;
            case 4 -> ((R10P6) frame).p4 = bits;
            case 5 -> ((R10P6) frame).p5 = bits;
            default -> ((Wide) frame).primitives[index - PRIMITIVE_FIELDS] = bits;
        }
    }
}
