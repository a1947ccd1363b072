package dev.weft.net.internal.http;

import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/** The escapes of a URL, such as {@code %2F}. */
final class PercentEncoding {
    private PercentEncoding() {}

    /** Whether a percent sign and two hexadecimal digits start at this index. */
    static boolean isEscape(String text, int index) {
        return text.charAt(index) == '%'
                && index + 2 < text.length()
                && HexFormat.isHexDigit(text.charAt(index + 1))
                && HexFormat.isHexDigit(text.charAt(index + 2));
    }

    /** Returns the bytes that ASCII text stands for. A percent sign that begins no escape is kept. */
    static byte[] unescape(String escaped) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(escaped.length());
        int at = 0;
        while (at < escaped.length()) {
            boolean escape = isEscape(escaped, at);
            bytes.write(escape ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
            at += escape ? 3 : 1;
        }
        return bytes.toByteArray();
    }
}
