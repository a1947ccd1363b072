package dev.weft.net.internal.http;

import io.netty.util.NetUtil;

/** The syntax of a host with an optional port, in a {@code Host} header or an absolute target (RFC 9110, section 7.2). */
final class Authority {
    /** What a host name may hold besides letters, digits and escapes (RFC 3986, section 3.2.2). */
    private static final String PUNCTUATION = ".-_~!$&'()*+,;=";

    private Authority() {}

    /** Whether the text is a name, an IPv4 address or a bracketed IPv6 address, and perhaps a port. Every request pays for it, so it uses no pattern. */
    static boolean isValid(String text) {
        int end = text.startsWith("[") ? endOfIpv6(text) : endOfName(text);
        if (end == 0 || (end < text.length() && text.charAt(end) != ':')) {
            return false;
        }
        for (int i = end + 1; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    /** Returns the index after the closing bracket, or 0 if the brackets hold no address. */
    private static int endOfIpv6(String text) {
        int close = text.indexOf(']');
        if (close < 0) {
            return 0;
        }
        // Netty accepts any characters in the zone that may follow a percent sign.
        int percent = text.lastIndexOf('%', close);
        boolean validZone = percent < 0 || percent + 1 + endOfName(text.substring(percent + 1)) == close;
        return validZone && NetUtil.isValidIpV6Address(text.substring(0, close + 1)) ? close + 1 : 0;
    }

    /** Returns the index of the first character that cannot be part of a name. */
    private static int endOfName(String text) {
        int end = 0;
        while (end < text.length() && isInName(text, end)) {
            end++;
        }
        return end;
    }

    private static boolean isInName(String text, int index) {
        char each = text.charAt(index);
        return isDigit(each)
                || (each >= 'a' && each <= 'z')
                || (each >= 'A' && each <= 'Z')
                || PUNCTUATION.indexOf(each) >= 0
                || PercentEncoding.isEscape(text, index);
    }

    private static boolean isDigit(char each) {
        return each >= '0' && each <= '9';
    }
}
