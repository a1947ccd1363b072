package dev.weft.internal.monitor;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import dev.weft.internal.env.WeftThread;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.task.RootScopes;
import dev.weft.internal.task.ScopeState;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Logs one report for each {@code Weft.run} that seems to hang. It never ends the run, since a plain thread may yet send.
 *
 * <p>A thread of its own looks at the runs every few seconds, for as long as there are any, so tasks pay nothing. A run
 * hangs if several looks in a row find it in the same {@link Standstill}.
 */
final class HangWatch {
    static final int LOOKS = 3;

    private static final long PERIOD_NANOS = 2_000_000_000;

    /** A look at a million tasks takes long, so the pause after it is at least this many times as long. */
    private static final int PAUSE_PER_LOOK = 200;

    private static final AtomicBoolean ACTIVE = new AtomicBoolean();
    private static final Timer STARTER = new Timer(HangWatch::startIfNeeded);

    /** It refers to nothing of the run, which may end at any time, and free much memory. */
    private static final class History {
        long fingerprint;
        int looks;
        int looksAtStandstill;
        boolean reported;
    }

    private final Map<ScopeState, History> runs = new WeakHashMap<>();

    /** A thread is opening a scope. */
    static void activate() {
        if (!ACTIVE.get() && ACTIVE.compareAndSet(false, true)) {
            Environment.REAL.schedule(STARTER, PERIOD_NANOS);
        }
    }

    private static void startIfNeeded() {
        if (isNeeded()) {
            try {
                WeftThread.startDetached(new DispatcherThread.Constructor("weft-hang-watch", new HangWatch()::watch));
            } catch (OutOfMemoryError noRoom) {
                Environment.REAL.schedule(STARTER, PERIOD_NANOS);
            }
        }
    }

    /** A run that starts meanwhile either is found here, or finds the watch inactive and activates it. */
    private static boolean isNeeded() {
        ACTIVE.set(false);
        return mayBeAnyRun() && ACTIVE.compareAndSet(false, true);
    }

    private static boolean mayBeAnyRun() {
        try {
            for (ScopeState scope : RootScopes.list()) {
                if (isRun(scope)) {
                    return true;
                }
            }
            return false;
        } catch (OutOfMemoryError noRoom) {
            return true;
        }
    }

    static boolean isRun(ScopeState scope) {
        return scope.owner instanceof ThreadJob && scope.context.environment() == Environment.REAL;
    }

    private void watch() {
        do {
            long start = System.nanoTime();
            try {
                look(RootScopes.list())
                        .forEach(report -> System.getLogger("dev.weft").log(Level.WARNING, report));
            } catch (OutOfMemoryError noRoom) {
                // The program has worse to deal with, and the next look may succeed.
            }
            LockSupport.parkNanos(Math.max(PERIOD_NANOS, PAUSE_PER_LOOK * (System.nanoTime() - start)));
            Thread.interrupted();
        } while (isNeeded());
    }

    /** Looks at the runs among these root scopes, and returns the reports that are due. */
    List<String> look(List<ScopeState> roots) {
        List<ScopeState> open = roots.stream()
                .filter(scope -> scope.owner == null && scope.context.environment() == Environment.REAL)
                .toList();
        List<String> reports = new ArrayList<>();
        for (ScopeState scope : roots) {
            if (isRun(scope)) {
                History history = runs.computeIfAbsent(scope, first -> new History());
                String problem = history.reported ? null : problemOf(scope, open, history);
                if (problem != null) {
                    history.reported = true;
                    reports.add(problem + "\n" + DumpText.of(DumpCollector.takeUnder(scope)));
                }
            }
        }
        return reports;
    }

    private static @Nullable String problemOf(ScopeState run, List<ScopeState> open, History history) {
        Standstill now = Standstill.of(run, open);
        boolean same = now != null && now.fingerprint() == history.fingerprint;
        history.looksAtStandstill = same ? history.looksAtStandstill + 1 : 1;
        history.fingerprint = now == null ? 0 : now.fingerprint();
        if (now != null && history.looksAtStandstill == LOOKS) {
            return "Possible deadlock: for several seconds, every task under " + run.owner + " has waited for another"
                    + " task, with no timer or I/O pending. Only a plain thread could still wake one."
                    + now.describePermitHolders();
        }
        return ++history.looks == LOOKS && run.owner instanceof ThreadJob owner ? initialiserProblem(owner) : null;
    }

    /** A thread that waits for a class to be initialised shows as runnable, so this goes by the run's thread alone. */
    private static @Nullable String initialiserProblem(ThreadJob owner) {
        return Arrays.stream(owner.thread.getStackTrace())
                .filter(frame -> frame.getMethodName().equals("<clinit>"))
                .findFirst()
                .map(frame -> "Possible deadlock: for several seconds, " + owner + " has waited for tasks in the static"
                        + " initialiser at " + frame + ". A task that uses that class cannot go on until it returns.")
                .orElse(null);
    }
}
