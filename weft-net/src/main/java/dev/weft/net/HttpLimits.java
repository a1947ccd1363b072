package dev.weft.net;

import java.time.Duration;

/** What one server allows; {@link HttpServer.Builder} describes each. */
record HttpLimits(
        int lineBytes,
        int headerBytes,
        long bodyBytes,
        int connections,
        Duration headerTime,
        Duration idleTime,
        Duration grace) {
    HttpException bodyTooLarge() {
        return new HttpException(413, "The body is larger than the limit of " + bodyBytes + " bytes");
    }
}
