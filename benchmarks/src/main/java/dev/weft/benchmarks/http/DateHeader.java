package dev.weft.benchmarks.http;

import io.netty.handler.codec.DateFormatter;
import io.netty.util.AsciiString;
import java.util.Date;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The peers' {@code Date} header, which a thread refreshes so that no request pays for it. */
@SuppressWarnings({"JavaUtilDate", "FutureReturnValueIgnored"})
final class DateHeader {
    private static volatile AsciiString value = format();

    static {
        Executors.newSingleThreadScheduledExecutor()
                .scheduleAtFixedRate(() -> value = format(), 1, 1, TimeUnit.SECONDS);
    }

    private DateHeader() {}

    static AsciiString value() {
        return value;
    }

    private static AsciiString format() {
        return new AsciiString(DateFormatter.format(new Date()));
    }
}
