package dev.weft.net.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.AsciiString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a response, which the public {@code Response} has already validated.
 *
 * @param headers every header that the handler set, other than {@code Content-Type}
 */
public record ResponseData(
        int status,
        List<Map.Entry<String, String>> headers,
        @Nullable CharSequence contentType,
        Content content) {
    public static final AsciiString PLAIN_TEXT = AsciiString.cached("text/plain; charset=utf-8");

    /** Returns a response whose body is the exception's message, as one line of plain text. */
    public static ResponseData error(int status, Exception reason) {
        return new ResponseData(
                status, List.of(), PLAIN_TEXT, new Content.Bytes((reason.getMessage() + "\n").getBytes(UTF_8), null));
    }
}
