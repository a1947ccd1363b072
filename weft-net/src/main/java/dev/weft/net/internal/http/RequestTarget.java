package dev.weft.net.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpMethod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a request line asks for (RFC 9112, section 3.2). Its parts are decoded only on demand, so one that the handler
 * does not use cannot make the request fail.
 *
 * @param encoded the path and query, in ASCII; every escape in the path is well formed
 * @param encodedPath the part of {@code encoded} before the query
 * @param authority the host and port, if the target was an absolute URL
 */
public record RequestTarget(
        String encoded, String encodedPath, @Nullable String authority) {
    private static final Pattern ORIGIN = Pattern.compile("(?i)https?://([^/?]+)/?");

    /** Each character of {@code sent} is one byte of the request line. */
    static RequestTarget parse(HttpMethod method, String sent) {
        if (sent.equals("*") && method.equals(HttpMethod.OPTIONS)) {
            return new RequestTarget(sent, sent, null);
        }
        if (sent.startsWith("/")) {
            return of(sent, null);
        }
        Matcher origin = ORIGIN.matcher(sent);
        if (!origin.lookingAt() || !Authority.isValid(origin.group(1))) {
            throw new Refusal(400, "The request's target must be a path, or an http URL with a valid host and no user");
        }
        return of("/" + sent.substring(origin.end()), origin.group(1));
    }

    private static RequestTarget of(String pathAndQuery, @Nullable String authority) {
        String encoded = toAscii(pathAndQuery);
        int query = encoded.indexOf('?');
        String path = query < 0 ? encoded : encoded.substring(0, query);
        for (int percent = path.indexOf('%'); percent >= 0; percent = path.indexOf('%', percent + 1)) {
            if (!PercentEncoding.isEscape(path, percent)) {
                throw badlyEncoded();
            }
        }
        return new RequestTarget(encoded, path, authority);
    }

    /**
     * Decodes the path.
     *
     * @throws Refusal if it is not UTF-8
     */
    public String path() {
        return decode(encodedPath, "The path");
    }

    /**
     * Decodes the first {@code limit} values of a query parameter. A percent sign that begins no escape stands for itself,
     * as it does in browsers, which send it that way.
     *
     * @throws Refusal if one of those values is not UTF-8
     */
    public List<String> parameters(String name, int limit) {
        byte[] wanted = name.getBytes(UTF_8);
        List<String> values = new ArrayList<>();
        for (int start = encodedPath.length() + 1, end;
                start < encoded.length() && values.size() < limit;
                start = end + 1) {
            int ampersand = encoded.indexOf('&', start);
            end = ampersand < 0 ? encoded.length() : ampersand;
            String pair = encoded.substring(start, end).replace('+', ' ');
            int equals = pair.indexOf('=');
            if (!pair.isEmpty()
                    && Arrays.equals(PercentEncoding.unescape(equals < 0 ? pair : pair.substring(0, equals)), wanted)) {
                values.add(equals < 0 ? "" : decode(pair.substring(equals + 1), "The parameter " + name));
            }
        }
        return List.copyOf(values);
    }

    private static String decode(String escaped, String what) {
        return escaped.indexOf('%') < 0 ? escaped : Charsets.decode(PercentEncoding.unescape(escaped), UTF_8, what);
    }

    /**
     * Checks the characters of a target, and percent-encodes those outside ASCII, since some clients send UTF-8
     * unescaped.
     */
    private static String toAscii(String target) {
        boolean ascii = true;
        for (int i = 0; i < target.length(); i++) {
            char each = target.charAt(i);
            if (each <= ' ' || each == 0x7F || each == '#') {
                throw badlyEncoded();
            }
            ascii &= each < 0x80;
        }
        if (ascii) {
            return target;
        }
        StringBuilder escaped = new StringBuilder();
        target.chars()
                .forEach(each -> escaped.append(each < 0x80 ? Character.toString(each) : "%%%02X".formatted(each)));
        return escaped.toString();
    }

    private static Refusal badlyEncoded() {
        return new Refusal(400, "The request's target is not properly percent-encoded");
    }
}
