package dev.weft.internal.job;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns blocking on a JDK lock or condition into a wait that a simulation can schedule. A simulation runs one turn at a
 * time, so a turn that really blocked would never be released by the next.
 *
 * <p>A job that finds a lock taken waits until any job of its simulation releases any lock, and then tries again. A job
 * that awaits a condition unlocks, waits for a signal, and locks again. As in the JDK, cancellation ends neither wait.
 */
public final class SimulatedLocks {
    /** A time limit that never runs out. */
    public static final long FOREVER = Long.MAX_VALUE;

    // Both are under the monitor of this class. They are for all simulations, and are short.
    private static final List<HeldLock> HELD = new ArrayList<>();
    private static final List<LockWait> WAITS = new ArrayList<>();

    private SimulatedLocks() {}

    /** Whether the running job is in a simulation that has scheduled its turn. */
    public static boolean applyTo(Job job) {
        return job.context.environment() != Environment.REAL && job.waiting == null;
    }

    /** When a time limit that starts now runs out, as a reading of the simulation's {@code nanoTime}, or {@link #FOREVER}. */
    public static long deadline(Job job, long nanos) {
        return !applyTo(job) || nanos > FOREVER / 2
                ? FOREVER
                : job.context.environment().nanoTime() + Math.max(0, nanos);
    }

    public static boolean hasPassed(Job job, long deadline) {
        return deadline != FOREVER && deadline - job.context.environment().nanoTime() <= 0;
    }

    static synchronized void taken(HeldLock hold) {
        HELD.removeIf(each -> each.environment.hasEnded());
        HELD.add(hold);
    }

    static void released(HeldLock hold) {
        synchronized (SimulatedLocks.class) {
            HELD.remove(hold);
        }
        // Plain code may have signalled a condition under this hold, and a condition is allowed to wake for no reason.
        wake(hold.environment, wait -> wait.condition == null || wait.lock == hold.lock, Integer.MAX_VALUE);
    }

    /**
     * Waits for as long as other jobs of the simulation may be what keeps a lock from the caller. Returns true if it
     * took the lock. Otherwise the time is up, or only a thread outside the simulation can be holding it.
     */
    public static boolean acquire(Job job, Lock lock, long deadline) {
        while (!lock.tryLock()) {
            if (!mayBeHeldInside(job, lock) || hasPassed(job, deadline)) {
                return false;
            }
            await(job, lock, null, deadline);
        }
        return true;
    }

    /** The two views of a read-write lock do not say that they belong together, so any lock that is held may be the cause. */
    private static synchronized boolean mayBeHeldInside(Job job, Lock lock) {
        for (HeldLock each : HELD) {
            if (each.environment == job.context.environment()
                    && (lock instanceof ReentrantLock ? each.lock == lock : !isAmong(each, job.newestLock()))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isAmong(HeldLock hold, @Nullable HeldLock newest) {
        return newest != null && (newest == hold || isAmong(hold, newest.older()));
    }

    /** The lock of a condition, if the job holds it and it is of a kind that can be released for the wait; or null. */
    public static @Nullable Lock lockOf(Job job, Condition condition) {
        Lock writeLock = null;
        for (HeldLock each = job.newestLock(); each != null; each = each.older()) {
            if (each.lock instanceof ReentrantLock reentrant && owns(reentrant, condition)) {
                return reentrant;
            }
            if (writeLock == null && each.lock instanceof ReentrantReadWriteLock.WriteLock) {
                writeLock = each.lock;
            }
        }
        return writeLock;
    }

    private static boolean owns(ReentrantLock lock, Condition condition) {
        try {
            lock.hasWaiters(condition);
            return true;
        } catch (IllegalArgumentException | IllegalMonitorStateException another) {
            return false;
        }
    }

    /** Does what {@code condition.await} does. */
    public static void awaitSignal(Job job, Lock lock, Condition condition, long deadline) {
        int holds = HeldLock.exclusiveHolds(lock);
        for (int i = 0; i < holds; i++) {
            lock.unlock();
        }
        wake(job.context.environment(), wait -> wait.condition == null, Integer.MAX_VALUE);
        // The holds stay on record meanwhile. That is what keeps this job on its thread.
        try {
            if (!hasPassed(job, deadline)) {
                await(job, lock, condition, deadline);
            }
        } finally {
            for (int i = 0; i < holds; i++) {
                while (!lock.tryLock()) {
                    await(job, lock, null, FOREVER);
                }
            }
        }
    }

    /** Wakes so many of the jobs that await a condition in this thread's simulation, longest waiting first. */
    public static void signal(Condition condition, int count) {
        Environment environment = Environment.current();
        if (environment != Environment.REAL) {
            wake(environment, wait -> wait.condition == condition, count);
        }
    }

    private static void await(Job job, Lock lock, @Nullable Condition condition, long deadline) {
        LockWait wait = new LockWait(job, lock, condition);
        Environment environment = job.context.environment();
        Timer timer = new Timer(() -> wake(environment, each -> each == wait, 1));
        if (deadline != FOREVER) {
            environment.schedule(timer, deadline - environment.nanoTime());
        }
        try {
            job.block(wait);
        } finally {
            environment.cancel(timer);
        }
    }

    private static synchronized void enqueue(LockWait wait) {
        WAITS.add(wait);
    }

    private static void wake(Environment environment, Predicate<LockWait> wanted, int count) {
        List<LockWait> woken;
        synchronized (SimulatedLocks.class) {
            WAITS.removeIf(wait -> wait.environment.hasEnded());
            woken = WAITS.stream()
                    .filter(wait -> wait.environment == environment && wanted.test(wait))
                    .limit(count)
                    .toList();
            WAITS.removeAll(woken);
        }
        woken.forEach(wait -> wait.job.resume());
    }

    private static final class LockWait extends Wait<@Nullable Void> {
        final Job job;
        final Environment environment;
        final Lock lock;
        final @Nullable Condition condition;

        LockWait(Job job, Lock lock, @Nullable Condition condition) {
            this.job = job;
            this.environment = job.context.environment();
            this.lock = lock;
            this.condition = condition;
        }

        @Override
        public void register(Job waiter) {
            enqueue(this);
        }

        @Override
        protected @Nullable Void result() {
            return null;
        }

        @Override
        public String toString() {
            return (condition == null ? "a " : "a condition of a ")
                    + lock.getClass().getSimpleName();
        }
    }
}
