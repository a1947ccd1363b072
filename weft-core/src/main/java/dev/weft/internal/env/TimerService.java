package dev.weft.internal.env;

import dev.weft.internal.util.SpinLock;
import java.util.concurrent.locks.LockSupport;

/** Runs timers in real time, on one thread that sleeps until the next is due. A timer never fires early. */
final class TimerService {
    /** A tick is 2<sup>16</sup> ns, about the precision with which a thread wakes. */
    private static final int TICK_BITS = 16;

    /** Some 146 years. Longer delays count as this, which keeps the sums from overflowing. */
    private static final long MAX_DELAY = Long.MAX_VALUE / 2;

    private static final long AWAKE = Long.MIN_VALUE;

    private final SpinLock lock = new SpinLock();
    private final TimerWheel wheel = new TimerWheel();
    private final long origin = System.nanoTime();
    private final Thread thread = new DispatcherThread("weft-timer", this::loop);

    /** The tick at which the thread will next look at the wheel. Under the lock. */
    private long wakeAt = AWAKE;

    private TimerService() {}

    static TimerService start() {
        TimerService service = new TimerService();
        service.thread.start();
        return service;
    }

    void schedule(Timer timer, long delayNanos) {
        long due = ((elapsed() + Math.min(delayNanos, MAX_DELAY)) >> TICK_BITS) + 1;
        lock.lock();
        wheel.add(timer, due);
        boolean sooner = due < wakeAt;
        if (sooner) {
            wakeAt = due;
        }
        lock.unlock();
        if (sooner) {
            LockSupport.unpark(thread);
        }
    }

    boolean cancel(Timer timer) {
        lock.lock();
        boolean removed = wheel.remove(timer);
        lock.unlock();
        return removed;
    }

    private long elapsed() {
        return System.nanoTime() - origin;
    }

    private void loop() {
        while (true) {
            fireOrSleep();
        }
    }

    private void fireOrSleep() {
        long now = elapsed() >> TICK_BITS;
        lock.lock();
        Timer due = wheel.poll(now);
        long until = due != null ? AWAKE : wheel.nextEvent();
        if (due == null && wakeAt > now) {
            // The timer that it was woken for may be cancelled by now. Keeping that time spares the next one a wake-up.
            until = Math.min(until, wakeAt);
        }
        wakeAt = until;
        lock.unlock();
        Thread.interrupted();
        if (due != null) {
            Uncaught.run(due.action);
        } else if (until == TimerWheel.NEVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, (until << TICK_BITS) - elapsed());
        }
    }
}
