package dev.weft.net;

import static io.netty.handler.codec.http.HttpHeaderNames.CONNECTION;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;
import static io.netty.handler.codec.http.HttpHeaderNames.DATE;
import static io.netty.handler.codec.http.HttpHeaderNames.TRANSFER_ENCODING;
import static io.netty.handler.codec.http.HttpVersion.HTTP_1_1;

import dev.weft.Suspends;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Frames one response after another, and decides whether the connection outlives each. {@link BodySender} says what to
 * send. Confined to the loop, but for {@link #owesContinue}.
 */
final class ResponseWriter {
    /** What the client expects next. */
    enum Phase {
        NOTHING,
        STATUS_LINE,
        CHUNK,
        COUNTED_BYTES,
        BYTES_UNTIL_CLOSE
    }

    static final int PIECE = 64 * 1024;

    /** {@link Response} has checked them. */
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    private final Outbox outbox;
    private final BooleanSupplier mustClose;
    private Phase phase = Phase.NOTHING;
    private boolean headOnly;
    private boolean oldClient;
    private boolean keepAlive;
    private long bodyBytes;
    private boolean torn;
    private boolean endsWithClose;
    private volatile boolean owesContinue;

    ResponseWriter(Outbox outbox, BooleanSupplier mustClose) {
        this.outbox = outbox;
        this.mustClose = mustClose;
    }

    /** Prepares to answer a request; null stands for one that could not be read. */
    void begin(@Nullable HttpRequest request, boolean hasBody) {
        phase = Phase.STATUS_LINE;
        bodyBytes = 0;
        headOnly = request != null && request.method().equals(HttpMethod.HEAD);
        oldClient = request != null && request.protocolVersion().minorVersion() == 0;
        keepAlive = request != null && HttpUtil.isKeepAlive(request);
        owesContinue = request != null && hasBody && HttpUtil.is100ContinueExpected(request);
    }

    Phase phase() {
        return phase;
    }

    boolean isHeadOnly() {
        return headOnly;
    }

    boolean keepsAlive() {
        return keepAlive;
    }

    /** Whether only the end of the connection tells the client where the body ends. */
    boolean endsWithClose() {
        return endsWithClose;
    }

    void closeAfterwards() {
        keepAlive = false;
    }

    /** Whether the client is holding its body back until it is asked for it. */
    boolean owesContinue() {
        return owesContinue;
    }

    void sendContinue() {
        if (owesContinue) {
            owesContinue = false;
            outbox.add(new DefaultFullHttpResponse(HTTP_1_1, HttpResponseStatus.CONTINUE));
            outbox.flush();
        }
    }

    /** Queues a whole response. For {@code HEAD}, the length is that of the body that is left out. */
    void whole(Response response, long length, ByteBuf body) {
        outbox.add(new DefaultFullHttpResponse(
                HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                headOnly ? Unpooled.EMPTY_BUFFER : body,
                headers(response, length),
                EmptyHttpHeaders.INSTANCE));
        phase = Phase.NOTHING;
    }

    /** Queues the head of a response whose body follows. */
    void head(Response response, long length) {
        Phase next =
                length != Content.UNKNOWN ? Phase.COUNTED_BYTES : oldClient ? Phase.BYTES_UNTIL_CLOSE : Phase.CHUNK;
        endsWithClose = next == Phase.BYTES_UNTIL_CLOSE;
        keepAlive &= !endsWithClose;
        HttpHeaders headers = headers(response, length);
        if (next == Phase.CHUNK) {
            headers.add(TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
        }
        outbox.add(new DefaultHttpResponse(HTTP_1_1, HttpResponseStatus.valueOf(response.status()), headers));
        phase = next;
    }

    /** Copies the bytes out a piece at a time, as the client takes them. */
    @Suspends
    void body(byte[] bytes) throws IOException {
        requireIntact();
        // There is room, unless the source timed its last yield out.
        outbox.awaitRoom();
        for (int done = 0, count; done < bytes.length; done += count) {
            count = Math.min(PIECE, bytes.length - done);
            outbox.add(ByteBufAllocator.DEFAULT.ioBuffer(count).writeBytes(bytes, done, count));
            bodyBytes += count;
            torn = done + count < bytes.length;
            outbox.flushSoon();
            outbox.awaitRoom();
        }
    }

    /** How much of the current body has been queued. */
    long bodyBytes() {
        return bodyBytes;
    }

    private void requireIntact() {
        if (torn) {
            throw new IllegalStateException(
                    "A response's source went on after interrupting a yield that was half sent");
        }
    }

    void end() {
        requireIntact();
        outbox.add(LastHttpContent.EMPTY_LAST_CONTENT);
        phase = Phase.NOTHING;
    }

    private HttpHeaders headers(Response response, long length) {
        HttpHeaders headers = HEADERS.newHeaders();
        for (int i = 0; i < response.headers.size(); i++) {
            headers.add(
                    response.headers.get(i).getKey(), response.headers.get(i).getValue());
        }
        if (!headers.contains(DATE)) {
            headers.add(DATE, HttpDate.now());
        }
        if (response.contentType != null) {
            headers.add(CONTENT_TYPE, response.contentType);
        }
        if (length != Content.UNKNOWN && response.status() != 204 && response.status() != 304) {
            headers.add(CONTENT_LENGTH, Long.toString(length));
        }
        // A client that was never asked for its body may or may not send it, so what comes next is anyone's guess.
        if (owesContinue) {
            owesContinue = false;
            keepAlive = false;
        }
        keepAlive &= !mustClose.getAsBoolean()
                && (response.headers.isEmpty() || !headers.containsValue(CONNECTION, HttpHeaderValues.CLOSE, true));
        if (!keepAlive) {
            headers.set(CONNECTION, HttpHeaderValues.CLOSE);
        } else if (oldClient) {
            headers.set(CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        return headers;
    }
}
