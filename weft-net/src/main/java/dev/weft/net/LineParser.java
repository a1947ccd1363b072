package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;

/** Finds one line, looking at each byte once however it trickles in. */
final class LineParser implements Inbox.Parser<String> {
    private final int maxBytes;
    private int searched;

    LineParser(int maxBytes) {
        this.maxBytes = Checks.positive(maxBytes, "maxBytes");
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

    /** At the end of the input: a last line that has no terminator. */
    static @Nullable String rest(ByteBuf bytes) {
        return bytes.isReadable() ? bytes.readString(bytes.readableBytes(), UTF_8) : null;
    }
}
