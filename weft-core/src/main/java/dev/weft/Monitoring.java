package dev.weft;

import dev.weft.internal.DispatcherThread;
import dev.weft.internal.Environment;
import dev.weft.internal.Timer;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.FlightRecorder;

/**
 * Connects Weft to Flight Recorder and JMX, if the runtime has them. Starting either takes tens of milliseconds, so that
 * is done in the background, once the program has shown that it is not a short one. A recorder that is up already costs
 * little to join, and is joined at once.
 */
final class Monitoring implements Runnable {
    private static final long DELAY_NANOS = 2_000_000_000;
    private static final boolean HAS_RECORDER = has("jdk.jfr");
    private static final AtomicBoolean SCHEDULED = new AtomicBoolean();
    private static final AtomicBoolean LISTENING = new AtomicBoolean();

    /** Whether a recording is running. This is all that tasks look at when none is. */
    static volatile boolean recording;

    private Monitoring() {}

    private static boolean has(String module) {
        return ModuleLayer.boot().findModule(module).isPresent();
    }

    /** Called whenever plain code starts a scope. */
    static void poll() {
        if (!SCHEDULED.get() && SCHEDULED.compareAndSet(false, true)) {
            Environment.REAL.schedule(new Timer(new Monitoring()), DELAY_NANOS);
        }
        if (HAS_RECORDER && !LISTENING.get() && FlightRecorder.isInitialized()) {
            listen();
        }
    }

    private static synchronized void listen() {
        if (!LISTENING.get()) {
            Flight.listen();
            LISTENING.set(true);
        }
    }

    /** The timer's action, which must be brief. */
    @Override
    public void run() {
        new DispatcherThread("weft-monitoring", Monitoring::connect).start();
    }

    private static void connect() {
        if (HAS_RECORDER) {
            listen();
        }
        if (has("java.management")) {
            SchedulerBean.register();
        }
    }
}
