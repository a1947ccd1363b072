package dev.weft.net.internal.http;

import io.netty.handler.codec.DateFormatter;
import io.netty.util.AsciiString;
import java.util.Date;

/** The value of the {@code Date} header, formatted once a second. */
record HttpDate(long second, AsciiString text) {
    private static volatile HttpDate latest = new HttpDate(0, AsciiString.EMPTY_STRING);

    @SuppressWarnings("JavaUtilDate")
    static AsciiString now() {
        long millis = System.currentTimeMillis();
        HttpDate date = latest;
        if (date.second != millis / 1000) {
            latest = date = new HttpDate(millis / 1000, new AsciiString(DateFormatter.format(new Date(millis))));
        }
        return date.text;
    }
}
