package dev.weft.net.internal.http;

import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_ENCODING;
import static io.netty.handler.codec.http.HttpHeaderNames.CONTENT_TYPE;

import dev.weft.Suspends;
import io.netty.handler.codec.http.HttpRequest;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;

/** The parts of a request that has passed the {@link RequestRules}. Its body is still to be read. */
public record RequestData(HttpRequest head, RequestTarget target, RequestBody body, InetSocketAddress remoteAddress) {
    /** Reads the whole body, failing and being cancelled as {@link RequestBody#read} does. */
    @Suspends
    public byte[] bytes() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        body.read(all::writeBytes);
        return all.toByteArray();
    }

    /** Reads the whole body as text. If its headers show that it cannot be decoded, it is refused with a 415, and left unread. */
    @Suspends
    public String text() {
        for (String coding : head.headers().getAll(CONTENT_ENCODING)) {
            if (!coding.isEmpty() && !coding.equalsIgnoreCase("identity")) {
                throw new Refusal(415, "The body must be sent without a Content-Encoding");
            }
        }
        Charset charset;
        try {
            charset = Charsets.declaredBy(head.headers().get(CONTENT_TYPE));
        } catch (IllegalArgumentException unknown) {
            throw new Refusal(415, "The body's charset is not supported; use UTF-8");
        }
        return Charsets.decode(bytes(), charset, "The body");
    }
}
