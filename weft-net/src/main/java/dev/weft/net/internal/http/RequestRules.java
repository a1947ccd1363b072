package dev.weft.net.internal.http;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_LENGTH;
import static io.netty.handler.codec.http.HttpHeaderNames.EXPECT;
import static io.netty.handler.codec.http.HttpHeaderNames.HOST;
import static io.netty.handler.codec.http.HttpHeaderNames.TRANSFER_ENCODING;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import java.util.Iterator;
import java.util.List;

/**
 * Refuses the heads that no handler should see. Netty's decoder has already marked those whose framing is ambiguous: two
 * lengths, a length beside chunks, bare line feeds. No message repeats what the client sent.
 */
final class RequestRules {
    private RequestRules() {}

    static void check(HttpRequest head, boolean hasBody, HttpLimits limits) {
        if (head.decoderResult().isFailure()) {
            throw refusal(head.decoderResult().cause(), limits);
        }
        HttpVersion version = head.protocolVersion();
        if (version.majorVersion() != 1) {
            throw new Refusal(505, "This server speaks HTTP/1.0 and HTTP/1.1");
        }
        if (head.method().equals(HttpMethod.CONNECT)) {
            throw new Refusal(501, "This server is not a proxy");
        }
        HttpHeaders headers = head.headers();
        checkHost(headers, version);
        if (headers.contains(EXPECT) && version.minorVersion() > 0 && !HttpUtil.is100ContinueExpected(head)) {
            throw new Refusal(417, "The only expectation that this server meets is 100-continue");
        }
        if (headers.contains(TRANSFER_ENCODING)) {
            List<String> codings = headers.getAll(TRANSFER_ENCODING);
            if (codings.size() > 1 || !codings.get(0).equalsIgnoreCase("chunked")) {
                throw new Refusal(501, "The only transfer coding that this server reads is chunked");
            }
        } else if (hasBody && !headers.contains(CONTENT_LENGTH)) {
            // Netty finds a body in the handshake of a draft of WebSocket, where a proxy would find the next request.
            throw new Refusal(400, "The length of the request's body is ambiguous");
        } else if (hasBody && HttpUtil.getContentLength(head, 0L) > limits.bodyBytes()) {
            throw limits.bodyTooLarge();
        }
    }

    /** An empty {@code Host} is allowed: a client sends it when its URL has no host (RFC 9112, section 3.2). */
    private static void checkHost(HttpHeaders headers, HttpVersion version) {
        Iterator<String> hosts = headers.valueStringIterator(HOST);
        String host = hosts.hasNext() ? hosts.next() : null;
        if (hosts.hasNext() || (host == null && version.minorVersion() > 0)) {
            throw new Refusal(400, "The request must have one Host header");
        }
        if (host != null && !host.isEmpty() && !Authority.isValid(host)) {
            throw new Refusal(400, "The Host header must be a host, with or without a port");
        }
    }

    private static Refusal refusal(Throwable cause, HttpLimits limits) {
        if (cause instanceof TooLongHttpLineException) {
            return new Refusal(414, "The request line is longer than the limit of " + limits.lineBytes() + " bytes");
        }
        if (cause instanceof TooLongHttpHeaderException) {
            return new Refusal(431, "The headers are larger than the limit of " + limits.headerBytes() + " bytes");
        }
        return new Refusal(400, "The request is malformed, or the length of its body is ambiguous");
    }
}
