package dev.weft.runtime.thread;

import dev.weft.internal.job.HeldLock;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.SimulatedLocks;
import dev.weft.internal.job.ThreadState;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The methods of {@link Lock}. Each calls the real one, and tells the running task, if there is one, which locks it holds.
 * The last parameter of those that lock is the place of the call.
 *
 * <p>A task that has to wait for a lock gives back its permits of {@code limited} meanwhile, since the holder may need one
 * to go on. It keeps its worker: most such waits are brief, and the pool replaces a worker that stays blocked.
 */
public final class Locks {
    private Locks() {}

    public static void lock(Lock lock, String place) {
        ThreadState thread = ThreadState.current();
        Job job = thread.running;
        if (job == null) {
            lock.lock();
            return;
        }
        HeldLock hold = HeldLock.prepare(job, lock, place);
        if (!SimulatedLocks.applyTo(job) && !thread.hasPermits()) {
            lock.lock();
        } else {
            lockUnderLimit(thread, job, lock);
        }
        hold.taken();
    }

    /** It is apart, so that {@link #lock} is small enough for the JIT to inline. */
    private static void lockUnderLimit(ThreadState thread, Job job, Lock lock) {
        if (!takeEarly(thread, job, lock, SimulatedLocks.FOREVER)) {
            boolean gave = thread.givePermitsToBlock();
            try {
                lock.lock();
            } finally {
                thread.takePermitsIf(gave);
            }
        }
    }

    public static void lockInterruptibly(Lock lock, String place) throws InterruptedException {
        ThreadState thread = ThreadState.current();
        Job job = thread.running;
        if (job == null) {
            lock.lockInterruptibly();
            return;
        }
        HeldLock hold = HeldLock.prepare(job, lock, place);
        if (!takeEarly(thread, job, lock, SimulatedLocks.FOREVER)) {
            boolean gave = thread.givePermitsToBlock();
            try {
                lock.lockInterruptibly();
            } finally {
                thread.takePermitsIf(gave);
            }
        }
        hold.taken();
    }

    public static boolean tryLock(Lock lock, String place) {
        Job job = ThreadState.current().running;
        return job == null ? lock.tryLock() : noteIf(HeldLock.prepare(job, lock, place), lock.tryLock());
    }

    public static boolean tryLock(Lock lock, long time, TimeUnit unit, String place) throws InterruptedException {
        ThreadState thread = ThreadState.current();
        Job job = thread.running;
        if (job == null) {
            return lock.tryLock(time, unit);
        }
        HeldLock hold = HeldLock.prepare(job, lock, place);
        long deadline = SimulatedLocks.deadline(job, unit.toNanos(time));
        if (takeEarly(thread, job, lock, deadline)) {
            return noteIf(hold, true);
        }
        boolean gave = time > 0 && thread.givePermitsToBlock();
        try {
            return noteIf(hold, lock.tryLock(SimulatedLocks.hasPassed(job, deadline) ? 0 : time, unit));
        } finally {
            thread.takePermitsIf(gave);
        }
    }

    public static void unlock(Lock lock) {
        Job job = ThreadState.current().running;
        HeldLock hold = job == null ? null : HeldLock.find(job, lock);
        lock.unlock();
        if (hold != null) {
            hold.released();
        }
    }

    /** Where the running task took the lock that it took last, of those that it holds; or null if it holds none. */
    public static @Nullable String placeOfHeldLock() {
        Job job = ThreadState.current().running;
        return job == null ? null : HeldLock.placeOfNewest(job);
    }

    private static boolean noteIf(HeldLock hold, boolean taken) {
        if (taken) {
            hold.taken();
        }
        return taken;
    }

    /** Tries to take a lock without the real call, where blocking in that would hold up a limit or a simulation. */
    private static boolean takeEarly(ThreadState thread, Job job, Lock lock, long deadline) {
        if (Thread.currentThread().isInterrupted()) {
            return false; // What that means is for the real call to say.
        }
        if (SimulatedLocks.applyTo(job)) {
            return SimulatedLocks.acquire(job, lock, deadline);
        }
        try {
            // Unlike tryLock(), this does not overtake the threads that wait for a fair lock, nor a waiting writer.
            return thread.hasPermits() && HeldLock.isOfJdk(lock) && lock.tryLock(0, TimeUnit.NANOSECONDS);
        } catch (InterruptedException justNow) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
