package dev.weft.durable.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes CBOR items to an array that grows up to a limit. */
public final class Output {
    /** The most bytes that an item takes, apart from the content of a string. */
    private static final int MAX_HEAD = 12;

    /** Up to this length, a loop copies a text faster than the JDK's encoder does. */
    private static final int SHORT_TEXT = Cbor.ONE_BYTE - 1;

    private static final int MAX_ARRAY = Integer.MAX_VALUE - 2 * (MAX_HEAD + SHORT_TEXT);

    private final int limit;
    private final Supplier<Refusal> tooLarge;
    byte[] bytes;
    int position;

    /** The index after the highest that has been referred to. */
    int nextObject;

    public Output(int expectedBytes, int limit, Supplier<Refusal> tooLarge) {
        this.limit = Math.min(limit, MAX_ARRAY);
        this.tooLarge = tooLarge;
        this.bytes = new byte[Math.min(expectedBytes, this.limit) + MAX_HEAD + SHORT_TEXT];
    }

    /** An output for a description, whose size the program's own names bound. */
    static Output unlimited() {
        return new Output(128, Integer.MAX_VALUE, () -> Envelope.tooLarge(Integer.MAX_VALUE));
    }

    /** Throws unless so many more bytes are within the limit. */
    public void requireRoom(long more) {
        if (position + more > limit) {
            throw tooLarge.get();
        }
    }

    /** Writes null, a boxed primitive, a {@link Raw} or a {@link Ref}. For anything else, it only returns false. */
    public boolean tryValue(@Nullable Object value) {
        if (value == null) {
            simple(Cbor.NULL);
        } else if (value instanceof Integer number) {
            integer(number);
        } else if (value instanceof Long number) {
            longValue(number);
        } else if (value instanceof Boolean flag) {
            simple(flag ? Cbor.TRUE : Cbor.FALSE);
        } else if (value instanceof Double number) {
            doubleValue(number);
        } else if (value instanceof Float number) {
            floatValue(number);
        } else if (value instanceof Character character) {
            lettered('C', character);
        } else if (value instanceof Short number) {
            lettered('S', number);
        } else if (value instanceof Byte number) {
            lettered('B', number);
        } else if (value instanceof Raw raw) {
            string(Cbor.BYTES, raw.bytes());
        } else if (value instanceof Ref ref) {
            reference(ref.index());
        } else {
            return false;
        }
        return true;
    }

    /** Writes a text. If it has half a surrogate pair, for which UTF-8 has no code, this only returns false. */
    public boolean tryText(String text) {
        if (text.length() <= SHORT_TEXT && tryAscii(text)) {
            return true;
        }
        requireRoom(text.length());
        byte[] utf8 = encode(text);
        if (utf8 != null) {
            string(Cbor.TEXT, utf8);
        }
        return utf8 != null;
    }

    private boolean tryAscii(String text) {
        int length = text.length();
        byte[] to = reserve(1 + length);
        int start = position + 1;
        int allBits = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            allBits |= c;
            to[start + i] = (byte) c;
        }
        if (allBits > Byte.MAX_VALUE) {
            return false;
        }
        to[position] = (byte) (Cbor.TEXT | length);
        position = start + length;
        return true;
    }

    /** Whether a text has no half of a surrogate pair. */
    public static boolean isUnicode(String text) {
        return encode(text) != null;
    }

    /** The JDK's encoder replaces half a pair. Decoding again shows that, and is faster than a loop over the chars. */
    private static byte @Nullable [] encode(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        return new String(utf8, UTF_8).equals(text) ? utf8 : null;
    }

    /** Writes the name of a method, label, variable or class. */
    void name(String name) {
        if (!tryText(name)) {
            throw new Refusal("a name in the snapshot is not valid Unicode");
        }
    }

    public void integer(int number) {
        reserve(MAX_HEAD);
        signed(number);
    }

    public void longValue(long number) {
        lettered('J', number);
    }

    public void floatValue(float number) {
        simple(Cbor.FLOAT);
        Cbor.INTS.set(bytes, position, Float.floatToRawIntBits(number));
        position += Float.BYTES;
    }

    public void doubleValue(double number) {
        simple(Cbor.DOUBLE);
        Cbor.LONGS.set(bytes, position, Double.doubleToRawLongBits(number));
        position += Double.BYTES;
    }

    /** Most references need no number. So adding an object to a list changes few bytes, though it renumbers many objects. */
    public void reference(int index) {
        if (index == nextObject) {
            simple(Cbor.NEXT_OBJECT);
        } else {
            simple(Cbor.REFERENCE);
            head(Cbor.UNSIGNED, index);
        }
        nextObject = Math.max(nextObject, index + 1);
    }

    /** Stands for a variable that is left out. */
    public void absent() {
        simple(Cbor.UNDEFINED);
    }

    void array(int length) {
        reserve(MAX_HEAD);
        head(Cbor.ARRAY, length);
    }

    /** Copies bytes that are already encoded. */
    void copy(byte[] from, int start, int end) {
        System.arraycopy(from, start, reserve(end - start), position, end - start);
        position += end - start;
    }

    void copy(byte[] encoded) {
        copy(encoded, 0, encoded.length);
    }

    /** All that has been written, encoded as one byte string. */
    byte[] asByteString() {
        Output wrapped = unlimited();
        wrapped.string(Cbor.BYTES, Arrays.copyOf(bytes, position));
        return Arrays.copyOf(wrapped.bytes, wrapped.position);
    }

    private void string(int major, byte[] content) {
        reserve(MAX_HEAD);
        head(major, content.length);
        copy(content);
    }

    private void lettered(char letter, long number) {
        simple(Cbor.LETTERED);
        Cbor.SHORTS.set(bytes, position, (short) (Cbor.LETTER << Byte.SIZE | letter));
        position += Short.BYTES;
        signed(number);
    }

    /** Writes the first byte of an item, and makes room for the rest of its head. */
    void simple(int first) {
        reserve(MAX_HEAD)[position++] = (byte) first;
    }

    private void signed(long number) {
        head(number < 0 ? Cbor.NEGATIVE : Cbor.UNSIGNED, number < 0 ? ~number : number);
    }

    /** The caller has made room. */
    private void head(int major, long number) {
        byte[] to = bytes;
        int at = position;
        if (number < Cbor.ONE_BYTE) {
            to[at] = (byte) (major | (int) number);
            position = at + 1;
        } else if (number <= 0xFF) {
            to[at] = (byte) (major | Cbor.ONE_BYTE);
            to[at + 1] = (byte) number;
            position = at + 2;
        } else if (number <= 0xFFFF) {
            to[at] = (byte) (major | Cbor.TWO_BYTES);
            Cbor.SHORTS.set(to, at + 1, (short) number);
            position = at + 1 + Short.BYTES;
        } else if (number <= 0xFFFF_FFFFL) {
            to[at] = (byte) (major | Cbor.FOUR_BYTES);
            Cbor.INTS.set(to, at + 1, (int) number);
            position = at + 1 + Integer.BYTES;
        } else {
            to[at] = (byte) (major | Cbor.EIGHT_BYTES);
            Cbor.LONGS.set(to, at + 1, number);
            position = at + 1 + Long.BYTES;
        }
    }

    private byte[] reserve(int length) {
        if (length > bytes.length - position) {
            grow(length);
        }
        return bytes;
    }

    /** An item may be shorter than the room that it asks for, so the exact size is checked only at the end. */
    private void grow(int length) {
        requireRoom(length - MAX_HEAD);
        long wanted = Math.max(2L * bytes.length, (long) position + length);
        bytes = Arrays.copyOf(bytes, (int) Math.min(wanted, limit + MAX_HEAD));
    }
}
