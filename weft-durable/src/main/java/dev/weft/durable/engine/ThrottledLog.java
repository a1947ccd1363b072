package dev.weft.durable.engine;

import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Logs the failures that no caller is there to receive. When a database goes down every run fails at once, so it is sparing. */
final class ThrottledLog {
    static final System.Logger LOG = System.getLogger("dev.weft.durable");

    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final AtomicLong lastWarning = new AtomicLong(System.nanoTime() - QUIET_NANOS);
    private volatile boolean muted;

    void report(String what, Throwable failure) {
        long last = lastWarning.get();
        long now = System.nanoTime();
        boolean warn = !muted && now - last >= QUIET_NANOS && lastWarning.compareAndSet(last, now);
        LOG.log(warn ? Level.WARNING : Level.DEBUG, what, failure);
    }

    static void crash(Throwable failure) {
        LOG.log(Level.ERROR, "A task of the durable engine crashed", failure);
    }

    /** Once the engine is closed, failures are to be expected. */
    void mute() {
        muted = true;
    }
}
