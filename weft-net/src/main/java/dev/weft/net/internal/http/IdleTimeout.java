package dev.weft.net.internal.http;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The timeout between two requests. It is started and stopped for every request, so starting only reads the clock, and
 * stopping cancels nothing. A single timer keeps running, and reschedules itself if it fires before the time is up.
 * Confined to the loop.
 */
final class IdleTimeout {
    private final EventLoop loop;
    private final long limit;
    private final Runnable onExpiry;

    private @Nullable Future<?> timer;
    private boolean idle;
    private long idleSince;

    IdleTimeout(EventLoop loop, Duration limit, Runnable onExpiry) {
        this.loop = loop;
        this.limit = TimeUnit.NANOSECONDS.convert(limit);
        this.onExpiry = onExpiry;
    }

    void start() {
        idle = true;
        idleSince = System.nanoTime();
        if (timer == null) {
            timer = loop.schedule(this::check, limit, TimeUnit.NANOSECONDS);
        }
    }

    void stop() {
        idle = false;
    }

    /** Runs the expiry action now, if the connection is idle. */
    void expire() {
        if (idle) {
            onExpiry.run();
        }
    }

    void close() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    private void check() {
        long left = limit - (System.nanoTime() - idleSince);
        if (idle && left > 0) {
            timer = loop.schedule(this::check, left, TimeUnit.NANOSECONDS);
        } else {
            timer = null;
            expire();
        }
    }
}
