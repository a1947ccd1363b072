package dev.weft.internal.monitor;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.env.WeftThread;
import dev.weft.internal.loader.Unloading;
import dev.weft.internal.task.RootScopes;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskHooks;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.jfr.FlightRecorder;

/**
 * Connects Weft to Flight Recorder and JMX, if the runtime has them. Starting either takes tens of milliseconds, so that
 * is done in the background, once the program has shown that it is not a short one. A recorder that is up already costs
 * little to join, and is joined at once.
 *
 * <p>Both belong to the whole JVM, and would keep an undeployed application's class loader reachable. So if Weft can be
 * unloaded, it disconnects whenever it has been idle for a while, and starts over with the next scope.
 */
public final class Monitoring {
    private static final long DELAY_NANOS = 2_000_000_000;
    private static final long IDLE_NANOS = 5_000_000_000L;
    private static final boolean HAS_RECORDER = has("jdk.jfr");
    private static final AtomicBoolean SCHEDULED = new AtomicBoolean();
    private static final AtomicBoolean LISTENING = new AtomicBoolean();

    /** Whether a scope has been opened since the last check for idleness. */
    private static volatile boolean used;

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
        noteUse();
    }

    private static void noteUse() {
        if (Unloading.IS_POSSIBLE && !used) {
            used = true;
        }
        if (!SCHEDULED.get() && SCHEDULED.compareAndSet(false, true)) {
            later(Monitoring::connect, DELAY_NANOS);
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
    private static void later(Runnable work, long delayNanos) {
        Runnable start = () -> WeftThread.startDetached(new DispatcherThread.Constructor("weft-monitoring", work));
        Environment.REAL.schedule(new Timer(start), delayNanos);
    }

    private static void connect() {
        if (HAS_RECORDER) {
            listen();
        }
        if (has("java.management")) {
            SchedulerBean.register();
        }
        if (Unloading.IS_POSSIBLE) {
            checkForIdleness();
        }
    }

    private static void checkForIdleness() {
        boolean idle = !used && RootScopes.list().isEmpty();
        used = false;
        if (!idle) {
            later(Monitoring::checkForIdleness, IDLE_NANOS);
            return;
        }
        if (has("java.management")) {
            SchedulerBean.unregister();
        }
        stopListening();
        SCHEDULED.set(false);
        if (used) {
            noteUse(); // That scope found everything still connected.
        }
    }

    private static synchronized void stopListening() {
        if (LISTENING.get()) {
            JfrEvents.stopListening();
            LISTENING.set(false);
        }
    }
}
