package dev.weft.net.internal.http;

import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a request line asks for.
 *
 * @param encoded the path and query, in ASCII, with every escape well formed
 */
public record RequestTarget(String encoded, String path) {
    private static final Pattern ORIGIN = Pattern.compile("(?i)https?://[^/?]+/?");

    /** Each character of {@code sent} is one byte of the request line. */
    static RequestTarget parse(HttpMethod method, String sent) {
        if (sent.equals("*") && method.equals(HttpMethod.OPTIONS)) {
            return new RequestTarget(sent, sent);
        }
        String encoded = toAscii(sent.startsWith("/") ? sent : withoutOrigin(sent));
        int query = encoded.indexOf('?');
        String path = query < 0 ? encoded : encoded.substring(0, query);
        return new RequestTarget(encoded, path.indexOf('%') < 0 ? path : new QueryStringDecoder(path).path());
    }

    public List<String> parameters(String name) {
        QueryStringDecoder query = QueryStringDecoder.builder()
                .semicolonIsNormalChar(true)
                .maxParams(Integer.MAX_VALUE)
                .build(encoded);
        return List.copyOf(query.parameters().getOrDefault(name, List.of()));
    }

    private static String withoutOrigin(String absolute) {
        Matcher origin = ORIGIN.matcher(absolute);
        if (!origin.lookingAt()) {
            throw new Refusal(400, "The request's target must be a path or an http URL");
        }
        return "/" + absolute.substring(origin.end());
    }

    /**
     * Checks the characters of a target, and percent-encodes those outside ASCII, since some clients send UTF-8
     * unescaped.
     */
    private static String toAscii(String target) {
        boolean ascii = true;
        for (int i = 0; i < target.length(); i++) {
            char each = target.charAt(i);
            if (each <= ' ' || each == 0x7F || each == '#' || (each == '%' && !isEscape(target, i))) {
                throw new Refusal(400, "The request's target is not properly percent-encoded");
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

    private static boolean isEscape(String target, int percent) {
        return percent + 2 < target.length()
                && HexFormat.isHexDigit(target.charAt(percent + 1))
                && HexFormat.isHexDigit(target.charAt(percent + 2));
    }
}
