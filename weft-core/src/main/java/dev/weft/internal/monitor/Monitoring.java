package dev.weft.internal.monitor;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskHooks;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.FlightRecorder;

/**
 * Connects Weft to Flight Recorder and JMX, if the runtime has them. Starting either takes tens of milliseconds, so that
 * is done in the background, once the program has shown that it is not a short one. A recorder that is up already costs
 * little to join, and is joined at once.
 */
public final class Monitoring {
    private static final long DELAY_NANOS = 2_000_000_000;
    private static final boolean HAS_RECORDER = has("jdk.jfr");
    private static final AtomicBoolean SCHEDULED = new AtomicBoolean();
    private static final AtomicBoolean LISTENING = new AtomicBoolean();

    private Monitoring() {}

    private static boolean has(String module) {
        return ModuleLayer.boot().findModule(module).isPresent();
    }

    /** Starts listening for scopes. Each public class that can open one calls this as it is initialised. */
    public static void install() {
        TaskHooks.onRootScope = Monitoring::poll;
    }

    private static void poll(ScopeState root) {
        if (HangWatch.isRun(root)) {
            HangWatch.activate();
        }
        if (!SCHEDULED.get() && SCHEDULED.compareAndSet(false, true)) {
            Environment.REAL.schedule(new Timer(Monitoring::connectInBackground), DELAY_NANOS);
        }
        if (HAS_RECORDER && !LISTENING.get() && FlightRecorder.isInitialized()) {
            listen();
        }
    }

    private static synchronized void listen() {
        if (!LISTENING.get()) {
            JfrEvents.listen();
            LISTENING.set(true);
        }
    }

    /** A timer's action must be brief, so this leaves the work to a new thread. */
    private static void connectInBackground() {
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
