package dev.weft.test.internal.engine;

import dev.weft.Task;
import dev.weft.internal.env.Environment;
import dev.weft.internal.simulation.SimulationAccess;
import dev.weft.runtime.Traces;
import dev.weft.test.internal.threads.ForeignThreads;
import java.util.Arrays;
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
 * All fields are under the environment's lock.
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
                turn.work().run();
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
                blocked = looksBlocked() ? blocked + 1 : 0;
            }
            environment.accompanied = null;
        }
    }

    /** A thread that is short of a core, or of the environment's lock, does not. */
    private boolean looksBlocked() {
        Thread.State seen = thread == null || wait != null ? null : thread.getState();
        return seen == Thread.State.WAITING || seen == Thread.State.TIMED_WAITING;
    }

    /** Called on the off-thread turn's thread. An interrupt ends the wait, but not before the simulation gets to it. */
    void park(Object reason) {
        boolean interrupted = false;
        synchronized (environment) {
            if (permit) {
                permit = false;
                return;
            }
            state = State.PARKED;
            wait = reason;
            environment.waits.await(this, SimulationAccess.reach(reason, environment));
            environment.notifyAll();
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

    void unpark() {
        if (state == State.PARKED) {
            state = State.WOKEN;
            environment.waits.queue(this);
            environment.arrive(() -> environment.makeReady(this::proceed));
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

    /** Its wait and stack, as a dump would give a task's. */
    String describe() {
        Thread running;
        Object reason;
        synchronized (environment) {
            running = thread;
            reason = wait;
        }
        if (running == null) {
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
            environment.accompanied = this;
            environment.waits.begin(this);
            environment.notifyAll();
            accompany();
        }
    }
}
