package dev.weft.test.internal.engine;

import dev.weft.internal.env.Reach;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs an environment's steps, and decides what happens when there is none. If something outside could still act, the clock
 * keeps to real time, so no timer fires that would not have in production. Otherwise it jumps to the next timer, and
 * without one there is a deadlock.
 */
final class SimulationLoop {
    enum Verdict {
        DONE,
        DEADLOCK,
        OVERDUE,
        INTERRUPTED
    }

    private static final Duration POLL = Duration.ofMillis(10);

    /** How long threads that the simulation knows nothing of get to use a channel or lock, before it is a deadlock. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Tasks that never all wait would stop the clock for good, so steps beyond these take time. */
    private static final long FREE_STEPS = 1_000_000;

    private static final long FREE_STEPS_PER_TASK = 100;
    private static final long STEP_NANOS = 1_000;

    /** How many steps may pass before an arrival is let in, although the simulation is busy. */
    private static final int ARRIVAL_INTERVAL = 1024;

    private final SimulatedEnvironment environment;
    private final boolean isolated;
    private long busySteps;
    private int mostTasks;
    private long lastCharge = System.nanoTime();
    private long graceLeft = GRACE_NANOS;

    /** Whether the clock kept to real time when there was last no step to run, because something outside could act. */
    boolean paced;

    SimulationLoop(SimulatedEnvironment environment, boolean isolated) {
        this.environment = environment;
        this.isolated = isolated;
    }

    /**
     * Runs one step, or lets time pass, and returns null; or returns why it did neither.
     *
     * @param done is tested under the environment's lock
     */
    @Nullable
    Verdict step(BooleanSupplier done, Watchdog watchdog) {
        Runnable step;
        synchronized (environment) {
            if (done.getAsBoolean()) {
                return Verdict.DONE;
            }
            boolean interrupted = Thread.interrupted() || environment.interrupted;
            environment.interrupted = false;
            if (watchdog.isOverdue() || interrupted) {
                return watchdog.isOverdue() ? Verdict.OVERDUE : Verdict.INTERRUPTED;
            }
            step = nextStep();
            if (step == null && !passTime()) {
                return Verdict.DEADLOCK;
            }
        }
        if (step != null) {
            step.run();
        }
        return null;
    }

    private @Nullable Runnable nextStep() {
        while ((environment.readySteps.isEmpty() || busySteps % ARRIVAL_INTERVAL == ARRIVAL_INTERVAL - 1)
                && !environment.arrivals.isEmpty()) {
            environment.arrivals.remove().run();
        }
        if (environment.readySteps.isEmpty()) {
            busySteps = 0;
            mostTasks = 0;
            return null;
        }
        graceLeft = GRACE_NANOS;
        mostTasks = Math.max(mostTasks, environment.waits.size());
        if (++busySteps > FREE_STEPS + FREE_STEPS_PER_TASK * mostTasks) {
            chargeStep();
        }
        return environment.readySteps.take();
    }

    private void chargeStep() {
        long real = System.nanoTime();
        environment.advance(
                environment.now().plusNanos(awaitsOutside() ? Math.min(STEP_NANOS, real - lastCharge) : STEP_NANOS));
        lastCharge = real;
    }

    private boolean awaitsOutside() {
        return anyRunsAway() || (!isolated && environment.waits.any(Reach.OUTSIDE));
    }

    private boolean anyRunsAway() {
        int away = environment.waits.countAway();
        return away > 0
                && away
                        > environment.offThreadTurns.values().stream()
                                .filter(OffThreadTurn::isBlockedByParkedTurn)
                                .count();
    }

    /** Returns false if nothing can ever happen. */
    private boolean passTime() {
        Instant due = environment.time.nextDue();
        boolean shared = !isolated && environment.waits.any(Reach.SHARED);
        paced = awaitsOutside() || (shared && environment.foreignThreads().anyAlive());
        if (paced) {
            Instant now = environment.now();
            boolean soon = due != null && due.isBefore(now.plus(POLL));
            environment.advance(now.plusNanos(pause(soon ? Duration.between(now, due) : POLL)));
        } else if (due != null) {
            environment.advance(due);
        } else if (shared && graceLeft > 0) {
            graceLeft -= pause(POLL);
        } else {
            return false;
        }
        return true;
    }

    /** Returns how long it took, but no more than was asked for: a pause of the whole JVM held the outside up too. */
    private long pause(Duration duration) {
        long start = System.nanoTime();
        environment.pause(duration.toNanos());
        return Math.min(System.nanoTime() - start, duration.toNanos());
    }
}
