package dev.weft.durable.format;

/** A CBOR byte string. It is part of an object, whereas a {@code byte[]} is an object with an identity of its own. */
public final class Raw {
    private final byte[] bytes;

    public Raw(byte[] bytes) {
        this.bytes = bytes;
    }

    public byte[] bytes() {
        return bytes;
    }
}
