package dev.weft.durable.format;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Reads outlines or shapes, and recognises the bytes of those that it has read before. They hold only names, so no class
 * is kept from being unloaded. Any thread may use it.
 */
final class Descriptions<T> {
    /** Everything is forgotten when the known descriptions have more bytes than this in all. */
    private static final int BUDGET = 256 << 10;

    /** A range of bytes, compared by its content. */
    private static final class Key {
        final byte[] bytes;
        final int start;
        final int end;

        Key(byte[] bytes, int start, int end) {
            this.bytes = bytes;
            this.start = start;
            this.end = end;
        }

        @Override
        public int hashCode() {
            long hash = 0;
            int at = start;
            for (; at <= end - Long.BYTES; at += Long.BYTES) {
                hash = Long.rotateLeft(hash, 7) + (long) Cbor.LONGS.get(bytes, at);
            }
            for (; at < end; at++) {
                hash = Long.rotateLeft(hash, 7) + bytes[at];
            }
            return Long.hashCode(hash);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && Arrays.equals(bytes, start, end, key.bytes, key.start, key.end);
        }
    }

    private final Function<Input, T> reader;
    private final Map<Key, T> known = new ConcurrentHashMap<>();
    private final AtomicInteger spent = new AtomicInteger();

    Descriptions(Function<Input, T> reader) {
        this.reader = reader;
    }

    /** Reads a description from the byte string that comes next. */
    T read(Input in) {
        int start = in.skipString(Cbor.BYTES);
        T description = known.get(new Key(in.bytes, start, in.position));
        return description != null ? description : learn(Arrays.copyOfRange(in.bytes, start, in.position));
    }

    private T learn(byte[] encoded) {
        Input in = new Input(encoded, 0, encoded.length);
        T description = reader.apply(in);
        in.requireEnd();
        if (encoded.length <= BUDGET) {
            if (spent.addAndGet(encoded.length) > BUDGET) {
                known.clear();
                spent.set(encoded.length);
            }
            known.put(new Key(encoded, 0, encoded.length), description);
        }
        return description;
    }
}
