package dev.weft.durable.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over CBOR that may be anything. Each method reads what the grammar expects or throws a {@link Refusal}, and
 * none believes a length that the remaining bytes could not hold.
 */
public final class Input {
    /** What {@link #skipValue} returns for a value that is no reference. */
    static final int NO_OBJECT = -1;

    /** No array could index more. */
    static final int MAX_OBJECTS = Integer.MAX_VALUE / 8;

    private static final char REPLACEMENT = '\uFFFD';

    /** The size of a value by its first byte, or 0 if that does not tell. */
    private static final byte[] SIZES = new byte[256];

    static {
        for (int minor = 0; minor <= Cbor.EIGHT_BYTES; minor++) {
            byte head = (byte) (minor < Cbor.ONE_BYTE ? 1 : 1 + (1 << (minor - Cbor.ONE_BYTE)));
            SIZES[Cbor.UNSIGNED | minor] = head;
            SIZES[Cbor.NEGATIVE | minor] = head;
            SIZES[Cbor.TEXT | minor] = (byte) (minor < Cbor.ONE_BYTE ? 1 + minor : 0);
        }
        SIZES[Cbor.NULL] = SIZES[Cbor.FALSE] = SIZES[Cbor.TRUE] = 1;
        SIZES[Cbor.FLOAT] = 1 + Float.BYTES;
        SIZES[Cbor.DOUBLE] = 1 + Double.BYTES;
    }

    final byte[] bytes;
    private final int end;
    int position;

    /** The index after the highest that has been referred to. */
    int nextObject;

    Input(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    /** Reads null, a boxed primitive, a string, a {@link Raw} or a {@link Ref}. */
    public @Nullable Object value() {
        int first = peek();
        return switch (first & Cbor.MAJOR) {
            case Cbor.TEXT -> text();
            case Cbor.UNSIGNED, Cbor.NEGATIVE -> integer();
            case Cbor.BYTES -> new Raw(Arrays.copyOfRange(bytes, skipString(Cbor.BYTES), position));
            case Cbor.ARRAY -> isAtReference() ? new Ref(reference()) : lettered();
            default -> simple(first);
        };
    }

    private @Nullable Object simple(int first) {
        if (first == Cbor.DOUBLE) {
            return doubleValue();
        } else if (first == Cbor.FLOAT) {
            return floatValue();
        }
        return takes(Cbor.NULL) ? null : flag();
    }

    /**
     * Moves past a value, which is not checked until it is read. Returns the object that it refers to, or {@link
     * #NO_OBJECT}.
     */
    int skipValue() {
        int first = peek();
        int size = SIZES[first];
        if (size > 0) {
            position += size;
        } else if (isAtReference()) {
            return reference();
        } else {
            skipVariable(first);
        }
        return NO_OBJECT;
    }

    private void skipVariable(int first) {
        if (first == Cbor.LETTERED) {
            letter();
            signed();
        } else if (first == Cbor.CHUNKED_TEXT) {
            text();
        } else {
            skipString(first < Cbor.TEXT ? Cbor.BYTES : Cbor.TEXT);
        }
    }

    public boolean isAtText() {
        return (peek() & Cbor.MAJOR) == Cbor.TEXT;
    }

    public boolean isAtReference() {
        return (peek() | 1) == Cbor.REFERENCE; // NEXT_OBJECT is one less.
    }

    /** Reads the index of an object, if {@link #isAtReference}. */
    public int reference() {
        if (bytes[position++] == (byte) Cbor.NEXT_OBJECT) {
            require(nextObject < MAX_OBJECTS, "it refers to an object that is not there");
            return nextObject++;
        }
        long index = argument(Cbor.UNSIGNED);
        require(index < MAX_OBJECTS, "it refers to an object that is not there");
        nextObject = Math.max(nextObject, (int) index + 1);
        return (int) index;
    }

    public int integer() {
        long number = signed();
        require(number == (int) number, "a number is out of range");
        return (int) number;
    }

    public long longValue() {
        require(letter() == 'J', "a value is of the wrong type");
        return signed();
    }

    public float floatValue() {
        expect(Cbor.FLOAT);
        return Float.intBitsToFloat((int) Cbor.INTS.get(bytes, advance(Float.BYTES)));
    }

    public double doubleValue() {
        expect(Cbor.DOUBLE);
        return Double.longBitsToDouble((long) Cbor.LONGS.get(bytes, advance(Double.BYTES)));
    }

    boolean flag() {
        boolean flag = peek() == Cbor.TRUE;
        expect(flag ? Cbor.TRUE : Cbor.FALSE);
        return flag;
    }

    public String text() {
        return peek() == Cbor.CHUNKED_TEXT ? chunks() : chunk();
    }

    private String chunks() {
        expect(Cbor.CHUNKED_TEXT);
        StringBuilder text = new StringBuilder();
        while (!takes(Cbor.BREAK)) {
            text.append(chunk());
        }
        return text.toString();
    }

    private String chunk() {
        int start = skipString(Cbor.TEXT);
        String text = new String(bytes, start, position - start, UTF_8);
        if (text.indexOf(REPLACEMENT) >= 0) { // The JDK's decoder puts this in place of bad bytes.
            byte[] again = text.getBytes(UTF_8);
            require(Arrays.equals(again, 0, again.length, bytes, start, position), "a text is not valid UTF-8");
        }
        return text;
    }

    /** Reads the head of an array, and returns its length. */
    int array() {
        return length(Cbor.ARRAY);
    }

    /** Reads the head of an array that starts with so many fixed elements, and returns how many follow those. */
    int arrayAfter(int fixed) {
        int length = array();
        require(length >= fixed, "an array is too short");
        return length - fixed;
    }

    /** Reads an array whose elements are all of one kind. */
    <T> List<T> list(Function<Input, T> element) {
        int length = array();
        List<T> elements = new ArrayList<>(length);
        while (elements.size() < length) {
            elements.add(element.apply(this));
        }
        return elements;
    }

    /** Moves past a text or a byte string, and returns where its content starts. */
    int skipString(int major) {
        return advance(length(major));
    }

    /** Moves past the next byte if it is this one. */
    boolean takes(int first) {
        boolean found = peek() == first;
        position += found ? 1 : 0;
        return found;
    }

    void expect(int first) {
        require(peek() == first, "a value is of the wrong type");
        position++;
    }

    /** {@link #skipValue} leaves this check to whatever is read next. */
    void requireWithin() {
        require(position <= end, "it ends early");
    }

    void requireEnd() {
        require(position == end, "data follows its end");
    }

    private Object lettered() {
        int letter = letter();
        long number = signed();
        if (letter == 'J') {
            return number;
        } else if (letter == 'S' && number == (short) number) {
            return (short) number;
        } else if (letter == 'B' && number == (byte) number) {
            return (byte) number;
        }
        require(letter == 'C' && number == (char) number, "a number is out of range, or of no known type");
        return (char) number;
    }

    private int letter() {
        int at = advance(3);
        require(bytes[at] == (byte) Cbor.LETTERED && bytes[at + 1] == Cbor.LETTER, "a value is of the wrong type");
        return bytes[at + 2];
    }

    private long signed() {
        return peek() < Cbor.NEGATIVE ? argument(Cbor.UNSIGNED) : ~argument(Cbor.NEGATIVE);
    }

    private int length(int major) {
        long length = argument(major);
        require(length <= end - position, "it ends early");
        return (int) length;
    }

    /** Reads the head of an item of a major type, and returns its number, which is not negative. */
    private long argument(int major) {
        int minor = peek() ^ major;
        position++;
        return minor < Cbor.ONE_BYTE ? minor : wideArgument(minor);
    }

    private long wideArgument(int minor) {
        if (minor == Cbor.ONE_BYTE) {
            return Byte.toUnsignedLong(bytes[advance(1)]);
        } else if (minor == Cbor.TWO_BYTES) {
            return Short.toUnsignedLong((short) Cbor.SHORTS.get(bytes, advance(Short.BYTES)));
        } else if (minor == Cbor.FOUR_BYTES) {
            return Integer.toUnsignedLong((int) Cbor.INTS.get(bytes, advance(Integer.BYTES)));
        }
        require(minor == Cbor.EIGHT_BYTES, "a value is of the wrong type");
        long number = (long) Cbor.LONGS.get(bytes, advance(Long.BYTES));
        require(number >= 0, "a number is out of range");
        return number;
    }

    private int peek() {
        int at = position;
        if (at >= end) {
            throw Refusal.malformed("it ends early");
        }
        return bytes[at] & 0xFF;
    }

    /** Moves past so many bytes, and returns where they start. */
    private int advance(int length) {
        int start = position;
        require(length <= end - start, "it ends early");
        position = start + length;
        return start;
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw Refusal.malformed(otherwise);
        }
    }
}
