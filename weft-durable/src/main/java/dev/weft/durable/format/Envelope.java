package dev.weft.durable.format;

import java.util.Arrays;
import java.util.zip.CRC32C;

/** What surrounds the CBOR: four bytes of magic and one of version before it, and a CRC-32C of all that after. */
final class Envelope {
    static final int VERSION = 2;
    static final int HEAD = 5;
    static final int TAIL = 4;
    private static final byte[] MAGIC = {'W', 'E', 'F', 'T'};

    private Envelope() {}

    static void begin(Output out) {
        out.copy(MAGIC);
        out.simple(VERSION);
    }

    /** Returns what has been written, with its checksum. */
    static byte[] seal(Output out) {
        out.requireRoom(TAIL);
        byte[] bytes = Arrays.copyOf(out.bytes, out.position + TAIL);
        Cbor.INTS.set(bytes, out.position, checksum(bytes));
        return bytes;
    }

    /** Returns the version of the format, which is one that can be read. */
    static int check(byte[] bytes, int maxBytes) {
        if (bytes.length > maxBytes) {
            throw tooLarge(maxBytes);
        }
        int compared = Math.min(bytes.length, MAGIC.length);
        if (!Arrays.equals(bytes, 0, compared, MAGIC, 0, compared)) {
            throw new Refusal("these bytes are not a Weft snapshot");
        }
        if (bytes.length < HEAD + TAIL || checksum(bytes) != (int) Cbor.INTS.get(bytes, bytes.length - TAIL)) {
            throw new Refusal("the snapshot was truncated or altered: its checksum does not match");
        }
        int version = Byte.toUnsignedInt(bytes[MAGIC.length]);
        if (version < 1 || version > VERSION) {
            throw new Refusal("the snapshot has format version " + version + ", and this release of Weft reads"
                    + " versions 1 to " + VERSION);
        }
        return version;
    }

    static Refusal tooLarge(int maxBytes) {
        return new Refusal("the snapshot is larger than the limit of " + maxBytes + " bytes, which maxBytes sets");
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length - TAIL);
        return (int) crc.getValue();
    }
}
