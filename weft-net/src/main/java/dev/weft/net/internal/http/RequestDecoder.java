package dev.weft.net.internal.http;

import dev.weft.net.internal.socket.ReadBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Netty's request decoder, called on demand instead of from a pipeline. Its methods are {@link ReadBuffer.Parser}s, so
 * only the request that is being served is decoded, and pipelined ones wait as bytes, under back-pressure. The read
 * buffer's monitor guards it.
 */
final class RequestDecoder extends HttpRequestDecoder {
    private final ChannelHandlerContext context;
    private final List<Object> decoded = new ArrayList<>(2);
    private boolean inBody;

    RequestDecoder(ChannelHandlerContext context, HttpLimits limits) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.lineBytes())
                .setMaxHeaderSize(limits.headerBytes())
                .setMaxChunkSize(ReadBuffer.READ_AHEAD)
                .setStrictLineParsing(true)
                .setUseRfc9112TransferEncoding(true));
        this.context = context;
    }

    /** Netty ignores the case of the protocol's name, but it is case-sensitive (RFC 9112, section 2.3). */
    @Override
    protected HttpMessage createMessage(String[] requestLine) throws Exception {
        if (!requestLine[2].startsWith("HTTP/")) {
            throw new IllegalArgumentException("The protocol is not HTTP");
        }
        return super.createMessage(requestLine);
    }

    /** Skips the empty lines that may come between requests. Returns true if something else follows. */
    static boolean skipBlankLines(ByteBuf bytes) {
        while (bytes.isReadable()) {
            byte next = bytes.getByte(bytes.readerIndex());
            if (next != '\r' && next != '\n') {
                return true;
            }
            bytes.skipBytes(1);
        }
        return false;
    }

    /**
     * Decodes the next request's line and headers, or returns null for want of bytes. The result may be marked as
     * malformed.
     */
    @Nullable
    HttpRequest head(ByteBuf bytes) {
        if (!advance(bytes)) {
            return null;
        }
        HttpRequest head = (HttpRequest) decoded.get(0);
        inBody = !(decoded.get(decoded.size() - 1) instanceof LastHttpContent);
        clear();
        return head;
    }

    /** Whether the last head has a body, of which some is still to come. */
    boolean isInBody() {
        return inBody;
    }

    /** The next piece of the body. The last may be empty. */
    byte @Nullable [] piece(ByteBuf bytes) {
        if (!advance(bytes)) {
            return null;
        }
        try {
            HttpContent piece = (HttpContent) decoded.get(0);
            if (decoded.size() > 1 || piece.decoderResult().isFailure()) {
                throw new Refusal(400, "The body's chunks are malformed");
            }
            inBody = !(piece instanceof LastHttpContent);
            return ReadBuffer.take(piece.content(), piece.content().readableBytes());
        } finally {
            clear();
        }
    }

    /**
     * Runs the decoder until it produces something, and returns false if the bytes run out first. It produces either a
     * head, followed by an end marker if there is no body; or a piece of body, followed by a failure if the chunk ends
     * badly.
     */
    private boolean advance(ByteBuf bytes) {
        int before = -1;
        while (decoded.isEmpty() && bytes.isReadable() && bytes.readerIndex() != before) {
            before = bytes.readerIndex();
            try {
                decode(context, bytes, decoded);
            } catch (Exception malformed) {
                clear();
                throw new Refusal(400, "The request is malformed");
            }
        }
        return !decoded.isEmpty();
    }

    /**
     * Releases the decoded objects. Pieces of a body hold references to the input buffer, which a parser must not keep.
     */
    private void clear() {
        for (int i = 0; i < decoded.size(); i++) {
            ReferenceCountUtil.release(decoded.get(i));
        }
        decoded.clear();
    }
}
