package dev.weft.test.internal.engine;

import dev.weft.Cancelled;
import dev.weft.Task;
import dev.weft.internal.env.Environment;
import dev.weft.internal.simulation.SimulationAccess;
import dev.weft.runtime.Traces;
import dev.weft.test.internal.threads.ForeignThreads;
import java.lang.management.LockInfo;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A turn that has to run on another thread. The simulation's own thread stands still meanwhile, so only one of them runs
 * at a time and the seed still fixes the order. It goes on when the turn ends, or waits in one of Weft's operations; or
 * when it looks stuck, since it may be waiting for a task. A turn that is left behind so counts as outside work.
 *
 * <pre>
 * ACTIVE ──park──▶ PARKED ──unpark──▶ WOKEN ──its step is chosen──▶ ACTIVE ──▶ DONE
 * </pre>
 *
 * <p>A turn that waits on the simulation's own thread has one of these too, for as long as that wait lasts. Its thread
 * goes on running the simulation meanwhile, from inside {@link #park}, and gives every other turn to another thread.
 *
 * <p>All fields are under the environment's lock.
 */
final class OffThreadTurn implements Runnable {
    private static final long POLL_MILLIS = 2;

    /** How many looks in a row must find the thread blocked. Counting looks discounts pauses of the whole JVM. */
    private static final int BLOCKED_POLLS = 25;

    /**
     * How many looks to allow in all. A thread that waits for a socket shows as runnable, so it never looks blocked.
     */
    private static final int MAX_POLLS = 500;

    private enum State {
        ACTIVE,
        PARKED,
        WOKEN,
        DONE
    }

    private final SimulatedEnvironment environment;
    private final Turn turn;
    private State state = State.ACTIVE;
    private @Nullable Thread thread;
    private boolean permit;
    private boolean ownsSimulationThread;

    /** An interrupt for a turn that is parked on the simulation's thread, where the loop would take it for its own. */
    private boolean interruptIsDue;

    private volatile boolean dismissed;

    /** What it is parked on, until its thread has really left {@link #park}. */
    private @Nullable Object wait;

    OffThreadTurn(SimulatedEnvironment environment, Turn turn) {
        this.environment = environment;
        this.turn = turn;
        synchronized (environment) {
            environment.accompanied = this;
            environment.waits.begin(this);
        }
    }

    @Override
    public void run() {
        Environment outer = Environment.enter(environment);
        ForeignThreads.watch();
        synchronized (environment) {
            thread = Thread.currentThread();
            environment.offThreadTurns.put(thread, this);
        }
        try {
            // An executor may run it in place, where a wait could never end.
            if (environment.isOnItsThread()) {
                SimulationAccess.runNonBlocking(turn.work());
            } else {
                turn.perform();
            }
        } catch (Throwable failure) {
            if (!dismissed
                    || !(failure instanceof CancellationException
                            || failure.getCause() instanceof InterruptedException)) {
                environment.uncaught(failure);
            }
        } finally {
            Environment.enter(outer);
            end();
        }
    }

    /** Waits as part of a turn that is on the simulation's thread. */
    static void parkHere(SimulatedEnvironment environment, Turn turn, Object reason) {
        OffThreadTurn kept;
        synchronized (environment) {
            if (environment.takePermit() && !SimulationAccess.isYield(reason)) {
                return;
            }
            kept = new OffThreadTurn(environment, turn);
            kept.ownsSimulationThread = true;
            kept.thread = Thread.currentThread();
            kept.interruptIsDue = Thread.interrupted();
            environment.accompanied = null;
            environment.offThreadTurns.put(kept.thread, kept);
            kept.beginWait(reason);
        }
        SimulationAccess.runNonBlocking(() -> environment.loop.accept(() -> kept.state == State.ACTIVE));
        synchronized (environment) {
            environment.offThreadTurns.remove(kept.thread);
            environment.waits.remove(kept);
            if (kept.state != State.ACTIVE) {
                // The wait will never end, and the test needs its thread back.
                throw new Cancelled("The simulation has ended");
            }
            if (kept.interruptIsDue) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Whether it is a task or promise in the middle of a wait, or anything that waits on the simulation's thread. */
    boolean isKept() {
        return ownsSimulationThread || (turn.isOfJob() && wait != null);
    }

    /** Interrupts its thread, or arranges to once the turn has that thread again. */
    void interrupt() {
        if (ownsSimulationThread) {
            interruptIsDue = true;
        } else {
            Objects.requireNonNull(thread).interrupt();
        }
        unpark();
    }

    void end() {
        synchronized (environment) {
            environment.offThreadTurns.remove(thread, this);
            environment.waits.remove(this);
            environment.finish(turn);
            state = State.DONE;
            environment.notifyAll();
        }
    }

    /** Makes the simulation's thread wait until this turn ends, parks, or looks stuck. */
    void accompany() {
        synchronized (environment) {
            int blocked = 0;
            for (int polls = 0; state == State.ACTIVE && polls < MAX_POLLS && blocked < BLOCKED_POLLS; polls++) {
                environment.pause(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
                blocked = isBlockedByParkedTurn() ? BLOCKED_POLLS : looksBlocked() ? blocked + 1 : 0;
            }
            environment.accompanied = null;
        }
    }

    /**
     * Whether it wants a monitor that another turn holds across a wait, as in a concurrent map's {@code computeIfAbsent}.
     * It cannot act until the simulation ends that wait, so it is no outside work.
     */
    @SuppressWarnings("deprecation") // Thread.threadId is not in Java 17.
    boolean isBlockedByParkedTurn() {
        if (state != State.ACTIVE || thread == null || thread.getState() != Thread.State.BLOCKED) {
            return false;
        }
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        LockInfo monitor = info == null ? null : info.getLockInfo();
        if (info == null || monitor == null || monitor.getIdentityHashCode() == System.identityHashCode(environment)) {
            return false;
        }
        return environment.offThreadTurns.entrySet().stream()
                .anyMatch(other ->
                        other.getKey().getId() == info.getLockOwnerId() && other.getValue().state != State.ACTIVE);
    }

    /** A thread that is short of a core does not; nor, for many looks in a row, one that wants the environment's lock. */
    private boolean looksBlocked() {
        Thread.State seen = thread == null || wait != null ? null : thread.getState();
        return seen == Thread.State.BLOCKED || seen == Thread.State.WAITING || seen == Thread.State.TIMED_WAITING;
    }

    /** Called on the off-thread turn's thread. An interrupt ends the wait, but not before the simulation gets to it. */
    void park(Object reason) {
        boolean interrupted = false;
        synchronized (environment) {
            if (permit && !SimulationAccess.isYield(reason)) {
                permit = false;
                return;
            }
            beginWait(reason);
            while (state != State.ACTIVE && !environment.hasEnded()) {
                try {
                    environment.wait();
                } catch (InterruptedException interrupt) {
                    interrupted = true;
                    unpark();
                }
            }
            wait = null;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void beginWait(Object reason) {
        state = State.PARKED;
        wait = reason;
        environment.waits.await(this, SimulationAccess.reach(reason, environment));
        if (turn.isOfJob()) {
            turn.simulated().release();
        }
        if (SimulationAccess.isYield(reason)) {
            unpark();
        }
        environment.notifyAll();
    }

    void unpark() {
        if (state == State.PARKED) {
            state = State.WOKEN;
            environment.waits.queue(this);
            environment.arrive(
                    turn.isOfJob()
                            ? () -> turn.simulated().admit(this::proceed)
                            : () -> environment.makeReady(this::proceed));
        } else if (state == State.ACTIVE) {
            permit = true;
        }
    }

    /** Interrupts plain work that has outlasted every task, once. Giving up for that reason is no failure. */
    void dismiss() {
        if (thread != null && !dismissed && !(turn.work() instanceof Task)) {
            dismissed = true;
            environment.interrupt(thread);
        }
    }

    /** Its wait and stack, as a dump would give a task's; or nothing, if the dump has them. */
    String describe() {
        Thread running;
        Object reason;
        synchronized (environment) {
            running = thread;
            reason = wait;
        }
        if (running == null || (reason != null && turn.work() instanceof Task)) {
            return "";
        }
        StringBuilder text = new StringBuilder("thread \"" + running.getName() + "\" ");
        text.append(reason == null ? "is running" : "waits for " + reason).append('\n');
        Traces.tidy(Arrays.asList(running.getStackTrace()))
                .forEach(element -> text.append("    at ").append(element).append('\n'));
        return text.toString();
    }

    private void proceed() {
        synchronized (environment) {
            state = State.ACTIVE;
            if (ownsSimulationThread) {
                return;
            }
            environment.accompanied = this;
            environment.waits.begin(this);
            environment.notifyAll();
            accompany();
        }
    }
}
