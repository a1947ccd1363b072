package dev.weft.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Netty's decoder, turned from push to pull. It is in no pipeline: its methods are {@link Inbox.Parser}s, so only the
 * request that is being served is ever decoded, and a flood of pipelined ones waits as bytes, under back-pressure. The
 * inbox's monitor guards it.
 */
final class RequestDecoder extends HttpRequestDecoder {
    private final ChannelHandlerContext context;
    private final List<Object> decoded = new ArrayList<>(2);
    private boolean inBody;

    RequestDecoder(ChannelHandlerContext context, HttpLimits limits) {
        super(new HttpDecoderConfig()
                .setMaxInitialLineLength(limits.lineBytes())
                .setMaxHeaderSize(limits.headerBytes())
                .setMaxChunkSize(Inbox.READ_AHEAD)
                .setStrictLineParsing(true)
                .setUseRfc9112TransferEncoding(true));
        this.context = context;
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

    /** The next request's line and headers, which may be marked as malformed. */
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
                throw new HttpException(400, "The body's chunks are malformed");
            }
            inBody = !(piece instanceof LastHttpContent);
            return Connection.take(piece.content(), piece.content().readableBytes());
        } finally {
            clear();
        }
    }

    /** One step gives a head, perhaps with the end of its empty body; or a piece, perhaps with a fault in its ending. */
    private boolean advance(ByteBuf bytes) {
        int before = -1;
        while (decoded.isEmpty() && bytes.isReadable() && bytes.readerIndex() != before) {
            before = bytes.readerIndex();
            try {
                decode(context, bytes, decoded);
            } catch (Exception malformed) {
                clear();
                throw new HttpException(400, "The request is malformed");
            }
        }
        return !decoded.isEmpty();
    }

    /** Pieces are retained views of the bytes, which a parser only borrows. */
    private void clear() {
        for (int i = 0; i < decoded.size(); i++) {
            ReferenceCountUtil.release(decoded.get(i));
        }
        decoded.clear();
    }
}
