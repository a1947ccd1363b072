package dev.weft.internal.env;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** All that tasks take from the world: time, threads and chance. A simulation overrides it. */
public class Environment {
    public static final Environment REAL = new Environment();

    private static final Timers TIMERS = new Timers(Runtime.getRuntime().availableProcessors());

    private static final ThreadLocal<@Nullable Environment> CURRENT = new ThreadLocal<>();

    /** Whether any thread has ever left {@link #REAL}. */
    private static volatile boolean anySimulated;

    protected Environment() {}

    /** The environment of this thread. Until the JVM's first simulation, finding it takes no thread-local look-up. */
    public static Environment current() {
        Environment entered = anySimulated ? CURRENT.get() : null;
        return entered == null ? REAL : entered;
    }

    /** Puts this thread in an environment, and returns the one that it was in. */
    public static Environment enter(Environment next) {
        Environment previous = current();
        if (next != previous) {
            anySimulated = true;
            CURRENT.set(next);
        }
        return previous;
    }

    public Instant now() {
        return Instant.now();
    }

    public long nanoTime() {
        return System.nanoTime();
    }

    /** Runs a timer's action once, after a positive delay. */
    public void schedule(Timer timer, long delayNanos) {
        TIMERS.schedule(timer, delayNanos);
    }

    /** Returns true if the action will now never run, and false if it has run or is about to. */
    public boolean cancel(Timer timer) {
        return TIMERS.cancel(timer);
    }

    /** What really runs the tasks that are given to a dispatcher. */
    public Executor resolve(Executor dispatcher) {
        return dispatcher;
    }

    /** The inverse of {@link #resolve}. */
    public Executor unresolve(Executor resolved) {
        return resolved;
    }

    /** Whether this will run no more tasks. */
    public boolean hasEnded() {
        return false;
    }

    /** Offers work that was given straight to one of Weft's dispatchers. Returns true if a simulation will run it. */
    public static boolean divert(Executor dispatcher, Runnable work) {
        Environment current = current();
        if (current == REAL || work instanceof PlacedWork || current.hasEnded()) {
            return false;
        }
        current.resolve(dispatcher).execute(work);
        return true;
    }

    /** How many operations may succeed without waiting, in the turn that is starting, before others get one. */
    public byte budget() {
        return Byte.MAX_VALUE;
    }

    /** A future for a task to complete. */
    public <T extends @Nullable Object> CompletableFuture<T> newFuture() {
        return new CompletableFuture<>();
    }

    /** As {@link LockSupport#park(Object)}, for a thread that waits in one of Weft's operations. */
    public void park(Object wait) {
        LockSupport.park(wait);
    }

    public void unpark(Thread thread) {
        LockSupport.unpark(thread);
    }

    public void interrupt(Thread thread) {
        thread.interrupt();
    }

    /** Takes an exception that nobody is left to receive. */
    public void uncaught(Throwable failure) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
    }

    /** A number from zero up to, but not including, {@code bound}. */
    public int random(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }
}
