package dev.weft.internal.env;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs timers in real time, on one thread that sleeps until the next is due. A timer never fires early. The thread
 * starts with the first timer, and ends when there has been none for a while.
 *
 * <p>All fields are under this object's monitor. The JVM releases a monitor even when the stack has overflowed, and
 * each method makes its calls before it changes anything, so an error leaves the service as it was.
 */
final class TimerService implements Runnable {
    /** A tick is 2<sup>16</sup> ns, about the precision with which a thread wakes. */
    private static final int TICK_BITS = 16;

    /** Some 146 years. Longer delays count as this, which keeps the sums from overflowing. */
    private static final long MAX_DELAY = Long.MAX_VALUE / 2;

    private static final long AWAKE = Long.MIN_VALUE;

    private final TimerWheel wheel = new TimerWheel();
    private final long origin = System.nanoTime();
    private final String name;
    private final long keepAliveTicks;

    private @Nullable Thread thread;

    /** The tick at which the thread will next look at the wheel. */
    private long wakeAt = TimerWheel.NEVER;

    /** Whether a timer has been added or fired since the thread last went to sleep. */
    private boolean used;

    TimerService(String name, long keepAliveNanos) {
        this.name = name;
        this.keepAliveTicks = (keepAliveNanos >> TICK_BITS) + 1;
    }

    /** If this throws, the timer is not scheduled. */
    void schedule(Timer timer, long delayNanos) {
        long due = ((elapsed() + Math.min(delayNanos, MAX_DELAY)) >> TICK_BITS) + 1;
        timer.service = this;
        synchronized (this) {
            if (due < wakeAt) {
                wakeThread();
                wakeAt = due;
            }
            used = true;
            wheel.add(timer, due);
        }
    }

    private void wakeThread() {
        if (thread != null) {
            LockSupport.unpark(thread);
        } else {
            thread = WeftThread.startDetached(new DispatcherThread.Constructor(name, this));
        }
    }

    synchronized boolean cancel(Timer timer) {
        return wheel.remove(timer);
    }

    private long elapsed() {
        return System.nanoTime() - origin;
    }

    @Override
    public void run() {
        while (fireOrSleep()) {
            // Each step has a frame of its own, so that no variable holds the last timer while the thread sleeps.
        }
    }

    /** Returns false if the thread is to end. */
    private boolean fireOrSleep() {
        long now = elapsed() >> TICK_BITS;
        Timer due;
        long until;
        synchronized (this) {
            due = wheel.poll(now);
            if (due != null) {
                used = true;
                wakeAt = AWAKE;
            } else if (wakeAt > now) {
                // The timer that it was woken for may be cancelled by now. Keeping that time spares the next one a
                // wake-up.
                wakeAt = Math.min(wakeAt, Math.min(wheel.nextEvent(), now + keepAliveTicks));
            } else if (used || wheel.nextEvent() != TimerWheel.NEVER) {
                used = false;
                wakeAt = Math.min(wheel.nextEvent(), now + keepAliveTicks);
            } else {
                thread = null;
                wakeAt = TimerWheel.NEVER;
                return false;
            }
            until = wakeAt;
        }
        if (due != null) {
            Uncaught.runAfresh(due.action);
        } else {
            Thread.interrupted();
            LockSupport.parkNanos(this, (until << TICK_BITS) - elapsed());
        }
        return true;
    }
}
