package dev.weft.net.internal.http;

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
 * Frames a connection's responses, and decides after each whether to keep the connection open. {@link BodySender} tells
 * it what to send. It is confined to the loop, except for {@link #owesContinue}.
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

    /** Makes headers that skip validation, because the public {@code Response} has already done it. */
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    private final WriteQueue output;
    private final BooleanSupplier mustClose;
    private Phase phase = Phase.NOTHING;
    private boolean headOnly;
    private boolean http10;
    private boolean keepAlive;
    private long bodyBytes;
    private boolean partlySent;
    private boolean endsWithClose;
    private volatile boolean owesContinue;

    ResponseWriter(WriteQueue output, BooleanSupplier mustClose) {
        this.output = output;
        this.mustClose = mustClose;
    }

    /** Prepares to answer a request; null stands for one that could not be read. */
    void begin(@Nullable HttpRequest request, boolean hasBody) {
        phase = Phase.STATUS_LINE;
        bodyBytes = 0;
        headOnly = request != null && request.method().equals(HttpMethod.HEAD);
        http10 = request != null && request.protocolVersion().minorVersion() == 0;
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
            output.add(new DefaultFullHttpResponse(HTTP_1_1, HttpResponseStatus.CONTINUE));
            output.flush();
        }
    }

    /** Queues a whole response. For {@code HEAD}, the length is that of the body that is left out. */
    void whole(ResponseData response, long length, ByteBuf body) {
        output.add(new DefaultFullHttpResponse(
                HTTP_1_1,
                HttpResponseStatus.valueOf(response.status()),
                headOnly ? Unpooled.EMPTY_BUFFER : body,
                headers(response, length),
                EmptyHttpHeaders.INSTANCE));
        phase = Phase.NOTHING;
    }

    /** Queues the head of a response whose body follows. */
    void head(ResponseData response, long length) {
        Phase next = length != Content.UNKNOWN ? Phase.COUNTED_BYTES : http10 ? Phase.BYTES_UNTIL_CLOSE : Phase.CHUNK;
        endsWithClose = next == Phase.BYTES_UNTIL_CLOSE;
        keepAlive &= !endsWithClose;
        HttpHeaders headers = headers(response, length);
        if (next == Phase.CHUNK) {
            headers.add(TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
        }
        output.add(new DefaultHttpResponse(HTTP_1_1, HttpResponseStatus.valueOf(response.status()), headers));
        phase = next;
    }

    /** Copies the bytes out a piece at a time, as the client takes them. */
    @Suspends
    void body(byte[] bytes) throws IOException {
        requireIntact();
        // The previous call left room in the queue, unless the source interrupted it with a timeout.
        output.awaitRoom();
        for (int done = 0, count; done < bytes.length; done += count) {
            count = Math.min(PIECE, bytes.length - done);
            output.add(ByteBufAllocator.DEFAULT.ioBuffer(count).writeBytes(bytes, done, count));
            bodyBytes += count;
            partlySent = done + count < bytes.length;
            output.flushSoon();
            output.awaitRoom();
        }
    }

    /** How much of the current body has been queued. */
    long bodyBytes() {
        return bodyBytes;
    }

    private void requireIntact() {
        if (partlySent) {
            throw new IllegalStateException(
                    "A response's source went on after interrupting a yield that was half sent");
        }
    }

    void end() {
        requireIntact();
        output.add(LastHttpContent.EMPTY_LAST_CONTENT);
        phase = Phase.NOTHING;
    }

    private HttpHeaders headers(ResponseData response, long length) {
        HttpHeaders headers = HEADERS.newHeaders();
        for (int i = 0; i < response.headers().size(); i++) {
            headers.add(
                    response.headers().get(i).getKey(),
                    response.headers().get(i).getValue());
        }
        if (!headers.contains(DATE)) {
            headers.add(DATE, HttpDate.now());
        }
        if (response.contentType() != null) {
            headers.add(CONTENT_TYPE, response.contentType());
        }
        if (length != Content.UNKNOWN && response.status() != 204 && response.status() != 304) {
            headers.add(CONTENT_LENGTH, Long.toString(length));
        }
        // A client that got no 100 Continue may or may not send its body, so the next request's start cannot be found.
        if (owesContinue) {
            owesContinue = false;
            keepAlive = false;
        }
        keepAlive &= !mustClose.getAsBoolean()
                && (response.headers().isEmpty() || !headers.containsValue(CONNECTION, HttpHeaderValues.CLOSE, true));
        if (!keepAlive) {
            headers.set(CONNECTION, HttpHeaderValues.CLOSE);
        } else if (http10) {
            headers.set(CONNECTION, HttpHeaderValues.KEEP_ALIVE);
        }
        return headers;
    }
}
