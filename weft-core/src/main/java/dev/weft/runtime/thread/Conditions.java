package dev.weft.runtime.thread;

import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.SimulatedLocks;
import dev.weft.internal.job.ThreadState;
import java.util.Date;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link Condition}. A task that awaits one gives back its permits of {@code limited} meanwhile, since the
 * task that will signal may need one. In a simulation, the wait is simulated and takes virtual time.
 */
@SuppressWarnings("WaitNotInLoop") // The caller has the loop.
public final class Conditions {
    /** One of the methods of a condition that wait. */
    private interface RealWait<T, E extends Exception> {
        T await() throws E;
    }

    private Conditions() {}

    public static void await(Condition condition) throws InterruptedException {
        if (simulate(condition, Long.MAX_VALUE) == null) {
            withoutPermits(() -> {
                condition.await();
                return true;
            });
        }
    }

    public static void awaitUninterruptibly(Condition condition) {
        if (simulate(condition, Long.MAX_VALUE) == null) {
            withoutPermits(() -> {
                condition.awaitUninterruptibly();
                return true;
            });
        }
    }

    public static boolean await(Condition condition, long time, TimeUnit unit) throws InterruptedException {
        Long left = simulate(condition, unit.toNanos(time));
        return left != null ? left > 0 : withoutPermits(() -> condition.await(time, unit));
    }

    public static long awaitNanos(Condition condition, long nanos) throws InterruptedException {
        Long left = simulate(condition, nanos);
        return left != null ? left : withoutPermits(() -> condition.awaitNanos(nanos));
    }

    @SuppressWarnings("JavaUtilDate")
    public static boolean awaitUntil(Condition condition, Date deadline) throws InterruptedException {
        long millis = deadline.getTime() - Environment.current().now().toEpochMilli();
        Long left = simulate(condition, TimeUnit.MILLISECONDS.toNanos(millis));
        return left != null ? left > 0 : withoutPermits(() -> condition.awaitUntil(deadline));
    }

    public static void signal(Condition condition) {
        condition.signal();
        SimulatedLocks.signal(condition, 1);
    }

    public static void signalAll(Condition condition) {
        condition.signalAll();
        SimulatedLocks.signal(condition, Integer.MAX_VALUE);
    }

    /**
     * Waits in the running task's simulation, and returns how many nanoseconds were left. Returns null if the real method
     * must be called, as it is on a thread that must not block, where that would also hold up the other tasks.
     */
    private static @Nullable Long simulate(Condition condition, long nanos) {
        ThreadState thread = ThreadState.current();
        Job job = thread.running;
        if (job == null
                || !SimulatedLocks.applyTo(job)
                || thread.isNonBlocking()
                || Thread.currentThread().isInterrupted()) {
            return null;
        }
        Lock lock = SimulatedLocks.lockOf(job, condition);
        if (lock == null) {
            return null;
        }
        Environment environment = job.context.environment();
        long start = environment.nanoTime();
        SimulatedLocks.awaitSignal(job, lock, condition, SimulatedLocks.deadline(job, nanos));
        return nanos - (environment.nanoTime() - start);
    }

    private static <T, E extends Exception> T withoutPermits(RealWait<T, E> wait) throws E {
        ThreadState thread = ThreadState.current();
        boolean gave = thread.givePermitsToBlock();
        try {
            return wait.await();
        } finally {
            thread.takePermitsIf(gave);
        }
    }
}
