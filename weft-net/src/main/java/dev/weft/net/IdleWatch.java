package dev.weft.net;

import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The timeout between two requests. It is started and stopped for each of them, so it costs only a reading of the clock:
 * its one timer is left to run, and sets itself again if it finds that it is early. Confined to the loop.
 */
final class IdleWatch {
    private final EventLoop loop;
    private final long limit;
    private final Runnable onExpiry;

    private @Nullable Future<?> timer;
    private boolean idle;
    private long idleSince;

    IdleWatch(EventLoop loop, Duration limit, Runnable onExpiry) {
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

    /** Acts as if the time were up, if it is running. */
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
