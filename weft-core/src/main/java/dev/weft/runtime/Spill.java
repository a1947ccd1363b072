package dev.weft.runtime;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The explicit stack of {@code @Deep} methods that call only each other. Primitives and references each fill a list of
 * chunks, so growing copies nothing. A chunk that empties is kept, since recursion tends to come back.
 */
public final class Spill {
    private static final int FIRST_CHUNK = 16;

    /** Small enough that no collector treats a chunk as a large object. */
    private static final int LARGEST_CHUNK = 1 << 14;

    private static final long[] NO_BITS = {};
    private static final @Nullable Object[] NO_OBJECTS = {};

    private final List<long[]> bitChunks = new ArrayList<>();
    private long[] bits = NO_BITS;
    private int bitChunk = -1;
    private int bitCount;

    private final List<@Nullable Object[]> objectChunks = new ArrayList<>();
    private @Nullable Object[] objects = NO_OBJECTS;
    private int objectChunk = -1;
    private int objectCount;

    public Spill(int abi) {
        AbiVersion.require(abi);
    }

    /** Refuses a class that release 0.1.0 wove. */
    public Spill() {
        this(AbiVersion.UNVERSIONED);
    }

    // These two take the stack last, since the value is on the operand stack already.

    public static void push(long value, Spill stack) {
        if (stack.bitCount >= stack.bits.length) {
            stack.nextBits();
        }
        stack.bits[stack.bitCount++] = value;
    }

    public static void push(@Nullable Object value, Spill stack) {
        if (stack.objectCount == stack.objects.length) {
            stack.nextObjects();
        }
        stack.objects[stack.objectCount++] = value;
    }

    public long popBits() {
        if (bitCount == 0) {
            bits = bitChunks.get(--bitChunk);
            bitCount = bits.length;
        }
        return bits[--bitCount];
    }

    public @Nullable Object popObject() {
        if (objectCount == 0) {
            objects = objectChunks.get(--objectChunk);
            objectCount = objects.length;
        }
        Object value = objects[--objectCount];
        objects[objectCount] = null;
        return value;
    }

    private void nextBits() {
        if (++bitChunk == bitChunks.size()) {
            bitChunks.add(new long[after(bits.length)]);
        }
        bits = bitChunks.get(bitChunk);
        bitCount = 0;
    }

    private void nextObjects() {
        if (++objectChunk == objectChunks.size()) {
            objectChunks.add(new Object[after(objects.length)]);
        }
        objects = objectChunks.get(objectChunk);
        objectCount = 0;
    }

    private static int after(int length) {
        return Math.min(LARGEST_CHUNK, Math.max(FIRST_CHUNK, 2 * length));
    }
}
