package dev.weft.internal;

import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;

/** All that tasks take from the world: time, threads and chance. A simulation overrides it. */
public class Environment {
    public static final Environment REAL = new Environment();

    /** Holds the service, so that its thread starts with the first timer. */
    private static final class Timers {
        static final TimerService SERVICE = TimerService.start();
    }

    protected Environment() {}

    public long nanoTime() {
        return System.nanoTime();
    }

    /** Runs a timer's action once, after a positive delay. */
    public void schedule(Timer timer, long delayNanos) {
        Timers.SERVICE.schedule(timer, delayNanos);
    }

    /** Returns true if the action will now never run, and false if it has run or is about to. */
    public boolean cancel(Timer timer) {
        return Timers.SERVICE.cancel(timer);
    }

    /** What really runs the tasks that are given to a dispatcher. */
    public Executor resolve(Executor dispatcher) {
        return dispatcher;
    }

    /** A number from zero up to, but not including, {@code bound}. */
    public int random(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }
}
