package dev.weft.net;

import dev.weft.Source;
import dev.weft.net.internal.http.Charsets;
import dev.weft.net.internal.http.Content;
import dev.weft.net.internal.http.ResponseData;
import dev.weft.net.internal.util.Checks;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP response. It is immutable, so each method returns a new one; and it holds nothing open, so one may be kept
 * and sent any number of times.
 *
 * <pre>{@code
 * Response saved = Response.of(201).header("Location", "/notes/7").text("Saved");
 * }</pre>
 */
public final class Response {
    private static final Response OK = new Response(200, List.of(), null, Content.NONE);

    final ResponseData data;

    private Response(
            int status, List<Map.Entry<String, String>> headers, @Nullable CharSequence contentType, Content content) {
        data = new ResponseData(status, headers, contentType, content);
    }

    /** Returns a response with status 200, and no body yet. */
    public static Response ok() {
        return OK;
    }

    /** Returns a response with a status from 200 to 599, and no body yet. */
    public static Response of(int status) {
        if (status < 200 || status > 599) {
            throw new IllegalArgumentException("status must be from 200 to 599, but is " + status);
        }
        return new Response(status, List.of(), null, Content.NONE);
    }

    /** The status. */
    public int status() {
        return data.status();
    }

    /**
     * Returns a copy with one more header. {@code Connection: close} ends the connection after this response.
     *
     * @throws IllegalArgumentException if the value holds a line break or anything else that a header cannot, or if the
     *     header is one that frames the body, which is the server's job; or if it declares a charset in which the
     *     body's {@linkplain #text text} cannot be written
     */
    public Response header(String name, String value) {
        if (name.isEmpty() || HttpHeaderValidationUtil.validateToken(name) >= 0 || !isLatin1(name)) {
            throw new IllegalArgumentException("A header's name may hold only letters, digits and !#$%&'*+-.^_`|~");
        }
        if (name.equalsIgnoreCase("Content-Length") || name.equalsIgnoreCase("Transfer-Encoding")) {
            throw new IllegalArgumentException(
                    "The server sets " + name + "; give a stream's length to Response.stream");
        }
        requireValue(name, value);
        if (name.equalsIgnoreCase("Content-Type")) {
            Content body = data.content() instanceof Content.Bytes bytes && bytes.text() != null
                    ? encode(bytes.text(), value)
                    : data.content();
            return new Response(status(), data.headers(), value, body);
        }
        List<Map.Entry<String, String>> more = new ArrayList<>(data.headers().size() + 1);
        more.addAll(data.headers());
        more.add(Map.entry(name, value));
        return new Response(status(), more, data.contentType(), data.content());
    }

    /**
     * Returns a copy with a body of text. Its type is {@code text/plain} in UTF-8, unless a {@code Content-Type}
     * header, set before or after, gives another. The text is encoded in the charset that this header declares, or else
     * in UTF-8.
     *
     * @throws IllegalArgumentException if the declared charset is unknown, or lacks a character of the text
     */
    public Response text(String text) {
        CharSequence type = Objects.requireNonNullElse(data.contentType(), ResponseData.PLAIN_TEXT);
        return with(type, encode(text, data.contentType()));
    }

    /** Returns a copy with a body of bytes. The array is not copied, so do not change it afterwards. */
    public Response bytes(String contentType, byte[] bytes) {
        return with(type(contentType), new Content.Bytes(Objects.requireNonNull(bytes, "bytes"), null));
    }

    /**
     * Returns a copy with a body that is produced as fast as the client takes it. The source runs on the connection's
     * loop, is cancelled if the client goes away, and may reuse an array once it has yielded it. If it fails before it
     * has yielded or waited, the client gets a 500; after that, a response that is visibly cut short. It does not run
     * for {@code HEAD}.
     */
    public Response stream(String contentType, Source<byte[]> body) {
        return with(type(contentType), new Content.Streamed(Objects.requireNonNull(body, "body"), Content.UNKNOWN));
    }

    /**
     * Returns a copy with a body of a declared length, which is produced as fast as the client takes it. Yielding more
     * or less than that length is a failure. The source runs on the connection's loop, is cancelled if the client goes
     * away, and may reuse an array once it has yielded it. If it fails before it has yielded or waited, the client gets
     * a 500; after that, a response that is visibly cut short. It does not run for {@code HEAD}.
     */
    public Response stream(String contentType, long length, Source<byte[]> body) {
        Checks.notNegative(length, "length");
        return with(type(contentType), new Content.Streamed(Objects.requireNonNull(body, "body"), length));
    }

    /**
     * Returns a copy with a file as the body. Without TLS, its bytes never enter the JVM. If it does not exist, the
     * client gets a 404.
     */
    public Response file(String contentType, Path file) {
        return with(type(contentType), new Content.FileRange(Objects.requireNonNull(file, "file"), 0, Content.UNKNOWN));
    }

    /**
     * Returns a copy with {@code length} bytes of a file as the body, from {@code offset} on. Without TLS, they never
     * enter the JVM. The client gets a 404 if the file does not exist, and a 500 if it ends before that range does.
     */
    public Response file(String contentType, Path file, long offset, long length) {
        Checks.notNegative(offset, "offset");
        Checks.notNegative(length, "length");
        return with(type(contentType), new Content.FileRange(Objects.requireNonNull(file, "file"), offset, length));
    }

    @Override
    public String toString() {
        return "Response[" + status() + "]";
    }

    private Response with(CharSequence type, Content body) {
        int status = status();
        if (status == 204 || status == 205 || status == 304) {
            throw new IllegalStateException("A response with status " + status + " cannot have a body");
        }
        return new Response(status, data.headers(), type, body);
    }

    private static Content encode(String text, @Nullable CharSequence contentType) {
        return new Content.Bytes(Charsets.encode(text, contentType), text);
    }

    private static String type(String contentType) {
        return requireValue("Content-Type", contentType);
    }

    private static String requireValue(String name, String value) {
        if (!isLatin1(value) || HttpHeaderValidationUtil.validateValidHeaderValue(value) >= 0) {
            throw new IllegalArgumentException("The value of " + name + " holds a line break, a control character, a"
                    + " leading space or a character outside Latin-1; percent-encode it");
        }
        return value;
    }

    private static boolean isLatin1(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
