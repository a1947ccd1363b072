package dev.weft.net.internal.http;

import java.time.Duration;

/** What one server allows. The methods of {@code HttpServer.Builder} describe each limit. */
public record HttpLimits(
        int lineBytes,
        int headerBytes,
        long bodyBytes,
        int connections,
        Duration headerTime,
        Duration idleTime,
        Duration grace) {
    Refusal bodyTooLarge() {
        return new Refusal(413, "The body is larger than the limit of " + bodyBytes + " bytes");
    }
}
