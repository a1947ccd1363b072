package dev.weft.durable.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The first bytes of the CBOR items (RFC 8949) that snapshots use. The high three bits are the major type. */
final class Cbor {
    static final int MAJOR = 0xE0;
    static final int UNSIGNED = 0x00;
    static final int NEGATIVE = 0x20;
    static final int BYTES = 0x40;
    static final int TEXT = 0x60;
    static final int ARRAY = 0x80;
    static final int MAP = 0xA0;

    // The low five bits are a number below 24, or say how many bytes hold the number.
    static final int ONE_BYTE = 24;
    static final int TWO_BYTES = 25;
    static final int FOUR_BYTES = 26;
    static final int EIGHT_BYTES = 27;

    static final int FALSE = 0xF4;
    static final int TRUE = 0xF5;
    static final int NULL = 0xF6;
    static final int UNDEFINED = 0xF7;
    static final int FLOAT = 0xFA;
    static final int DOUBLE = 0xFB;

    /** Format 1 has long texts in chunks, which end with {@link #BREAK}. */
    static final int CHUNKED_TEXT = 0x7F;

    static final int BREAK = 0xFF;

    /** An empty array: the object after the highest that has been referred to. */
    static final int NEXT_OBJECT = ARRAY;

    /** An array that holds the index of an object. */
    static final int REFERENCE = ARRAY | 1;

    /** An array that holds a letter for the type, and a long, short, byte or char. */
    static final int LETTERED = ARRAY | 2;

    static final int LETTER = TEXT | 1;

    static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private Cbor() {}
}
