package dev.weft.net.internal.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/**
 * Parses one line of UTF-8. It remembers how far it has searched, so a line that comes in many pieces is scanned once.
 */
public final class LineParser implements ReadBuffer.Parser<String> {
    private final int maxBytes;
    private int searched;

    public LineParser(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    public @Nullable String parse(ByteBuf bytes) throws ProtocolException {
        int start = bytes.readerIndex();
        int feed = bytes.indexOf(start + searched, bytes.writerIndex(), (byte) '\n');
        int end = feed < 0 ? bytes.writerIndex() : feed;
        searched = end - start;
        int length = end > start && bytes.getByte(end - 1) == '\r' ? searched - 1 : searched;
        if (length > maxBytes) {
            throw new ProtocolException("A line is longer than the limit of " + maxBytes + " bytes");
        }
        if (feed < 0) {
            return null;
        }
        String line = bytes.toString(start, length, UTF_8);
        bytes.readerIndex(feed + 1);
        return line;
    }

    /**
     * Takes all the bytes as a last line that has no terminator, once the input has ended. Returns null if there are
     * none.
     */
    public static @Nullable String rest(ByteBuf bytes) {
        return bytes.isReadable() ? bytes.readString(bytes.readableBytes(), UTF_8) : null;
    }
}
