package dev.weft.durable.store;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The difference between two arrays of bytes. A delta is a series of instructions, each of three big-endian ints and
 * some bytes: how many bytes follow, to be inserted; and then the offset and length of a range to copy from the old array.
 *
 * <p>To make one, the old array's blocks are indexed by hash, and the new array is searched for them at every offset, as
 * rsync does. A match is then extended in both directions, so a delta holds little more than the bytes that changed.
 */
final class Delta {
    private static final int BLOCK = 64;
    private static final int MIN_MATCH = 32;
    private static final int HEADER = 3 * Integer.BYTES;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** A range of the original or of a delta, and the offset that it has in the array that is being rebuilt. */
    @SuppressWarnings("ArrayRecordComponent") // It is carried, never compared.
    private record Piece(int at, byte[] source, int offset, int length) {}

    private final byte[] old;
    private final byte[] next;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** For each hash, the offset of the first block that has it. A slot that is empty names block 0, which is harmless. */
    private final int[] blocks;

    private Delta(byte[] old, byte[] next) {
        this.old = old;
        this.next = next;
        this.blocks = new int[Integer.highestOneBit(old.length / BLOCK + 1) * 4];
        for (int offset = (old.length / BLOCK - 1) * BLOCK; offset >= 0; offset -= BLOCK) {
            blocks[slot(old, offset)] = offset;
        }
    }

    /** Null if it would take more than {@code limit} bytes. */
    static byte @Nullable [] between(byte[] old, byte[] next, long limit) {
        return new Delta(old, next).encode(limit);
    }

    private byte @Nullable [] encode(long limit) {
        int covered = 0;
        int shift = 0;
        for (int at = 0; at + MIN_MATCH <= next.length && out.size() + at - covered <= limit; ) {
            int from = find(at, shift);
            if (from < 0) {
                // Strides grow through new bytes. They are odd, so they still meet every alignment to the blocks.
                at += 1 + 2 * ((at - covered) >> 12);
                continue;
            }
            int mismatch = Arrays.mismatch(old, from, old.length, next, at, next.length);
            int end = mismatch < 0 ? next.length : at + mismatch;
            while (at > covered && from > 0 && next[at - 1] == old[from - 1]) {
                at--;
                from--;
            }
            write(covered, at, from, end - at);
            shift = from - at;
            covered = end;
            at = end;
        }
        if (out.size() + HEADER + next.length - covered > limit) {
            return null;
        }
        write(covered, next.length, 0, 0);
        return out.toByteArray();
    }

    /**
     * Where the bytes at an offset are in the old array, or -1. In repetitive data the index finds only short matches,
     * so it first tries the places that follow from the last match, and from the ends of the arrays.
     */
    private int find(int at, int shift) {
        if (matches(at + shift, at)) {
            return at + shift;
        }
        int fromEnd = at + old.length - next.length;
        if (matches(fromEnd, at)) {
            return fromEnd;
        }
        int indexed = blocks[slot(next, at)];
        return matches(indexed, at) ? indexed : -1;
    }

    private boolean matches(int from, int at) {
        return from >= 0
                && from <= old.length - MIN_MATCH
                && (long) LONGS.get(old, from) == (long) LONGS.get(next, at)
                && Arrays.equals(old, from, from + MIN_MATCH, next, at, at + MIN_MATCH);
    }

    private int slot(byte[] bytes, int offset) {
        long hash = 0;
        for (int i = 0; i < MIN_MATCH; i += Long.BYTES) {
            hash = (Long.rotateLeft(hash, 23) ^ (long) LONGS.get(bytes, offset + i)) * 0x9E37_79B9_7F4A_7C15L;
        }
        return (int) (hash >>> Integer.SIZE) & (blocks.length - 1);
    }

    private void write(int insertFrom, int insertTo, int copyFrom, int copyLength) {
        out.writeBytes(ByteBuffer.allocate(HEADER)
                .putInt(insertTo - insertFrom)
                .putInt(copyFrom)
                .putInt(copyLength)
                .array());
        out.write(next, insertFrom, insertTo - insertFrom);
    }

    /**
     * Applies a series of deltas. It follows ranges through them, and copies each byte only once, at the end. The result
     * is empty if a delta is damaged.
     */
    static byte[] apply(byte[] original, List<byte[]> deltas) {
        List<Piece> pieces = List.of(new Piece(0, original, 0, original.length));
        try {
            for (byte[] delta : deltas) {
                pieces = apply(pieces, delta);
            }
        } catch (IndexOutOfBoundsException | BufferUnderflowException | ArithmeticException damaged) {
            return new byte[0];
        }
        byte[] result = new byte[end(pieces)];
        pieces.forEach(piece -> System.arraycopy(piece.source, piece.offset, result, piece.at, piece.length));
        return result;
    }

    private static List<Piece> apply(List<Piece> old, byte[] delta) {
        List<Piece> pieces = new ArrayList<>();
        ByteBuffer in = ByteBuffer.wrap(delta);
        while (in.hasRemaining()) {
            int inserted = in.getInt();
            int from = in.getInt();
            int length = in.getInt();
            Objects.checkFromIndexSize(in.position(), inserted, delta.length);
            Objects.checkFromIndexSize(from, length, end(old));
            append(pieces, delta, in.position(), inserted);
            in.position(in.position() + inserted);
            for (int i = indexAt(old, from); length > 0; i++) {
                Piece piece = old.get(i);
                int skipped = from - piece.at;
                int taken = Math.min(length, piece.length - skipped);
                append(pieces, piece.source, piece.offset + skipped, taken);
                from += taken;
                length -= taken;
            }
        }
        return pieces;
    }

    private static void append(List<Piece> pieces, byte[] source, int offset, int length) {
        if (length > 0) {
            pieces.add(new Piece(end(pieces), source, offset, length));
        }
    }

    private static int end(List<Piece> pieces) {
        if (pieces.isEmpty()) {
            return 0;
        }
        Piece last = pieces.get(pieces.size() - 1);
        return Math.addExact(last.at, last.length);
    }

    /** The index of the piece that holds an offset. */
    private static int indexAt(List<Piece> pieces, int offset) {
        int low = 0;
        for (int high = pieces.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (pieces.get(middle).at <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
