package dev.weft.internal.job;

import dev.weft.internal.env.Environment;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * One hold of a JDK lock that a job's suspending code has taken. The lock belongs to the thread, so the job keeps that
 * thread for as long as it has any of these. They form a list, newest first, which only that thread touches.
 */
public final class HeldLock {
    final Lock lock;
    final Environment environment;
    private final JobExtras holder;

    /** Where it was taken, as a stack trace would show it. */
    private final String place;

    private @Nullable HeldLock older;

    /** Set on the newest when it is unlocked. It then stays in the list, in case the same line locks again. */
    private boolean unlocked;

    private HeldLock(Job job, Lock lock, String place) {
        this.lock = lock;
        this.environment = job.context.environment();
        this.holder = job.extras();
        this.place = place;
    }

    /** Comes before the lock is taken, so that running out of memory cannot leave that held. */
    public static HeldLock prepare(Job job, Lock lock, String place) {
        HeldLock last = job.extras().locks;
        boolean same = last != null && last.unlocked && last.lock == lock && last.place == place;
        return last != null && same ? last : new HeldLock(job, lock, place);
    }

    /** The newest that is held. */
    static @Nullable HeldLock newest(JobExtras holder) {
        HeldLock first = holder.locks;
        if (first != null && first.unlocked) {
            holder.locks = first.older;
        }
        return holder.locks;
    }

    /** The lock has been taken. */
    public void taken() {
        if (holder.locks != this) {
            older = newest(holder);
            holder.locks = this;
        }
        unlocked = false;
        if (environment != Environment.REAL) {
            SimulatedLocks.taken(this);
        }
    }

    /** The job's newest hold of a lock; null if there is none, as when plain code took the lock. */
    public static @Nullable HeldLock find(Job job, Lock lock) {
        HeldLock found = null;
        for (HeldLock each = job.newestLock(); each != null; each = each.older) {
            if (each.lock == lock) {
                return each;
            }
            // Some read-write locks make a new view of themselves for each call of readLock() or writeLock().
            if (found == null && each.lock.getClass() == lock.getClass() && !isOfJdk(lock)) {
                found = each;
            }
        }
        return found;
    }

    /** The lock has been given back. */
    public void released() {
        if (holder.locks == this && environment == Environment.REAL) {
            unlocked = true;
        } else {
            forget();
        }
    }

    public static @Nullable String placeOfNewest(Job job) {
        HeldLock newest = job.holdsLocks() ? job.newestLock() : null;
        return newest == null ? null : newest.place;
    }

    /** Whether a lock is of one of the JDK's own classes, whose behaviour is known. */
    public static boolean isOfJdk(Lock lock) {
        return lock.getClass().getClassLoader() == null;
    }

    /** Forgets the locks that plain code has unlocked, as far as they can tell. Returns true if any is left. */
    static boolean anyIsHeld(JobExtras holder) {
        for (HeldLock each = newest(holder); each != null; each = each.older) {
            if (exclusiveHolds(each.lock) == 0) {
                each.forget();
            }
        }
        return holder.locks != null;
    }

    /** How often the current thread holds a lock, or -1 if the lock cannot tell. */
    static int exclusiveHolds(Lock lock) {
        if (lock instanceof ReentrantLock reentrant) {
            return reentrant.getHoldCount();
        }
        return lock instanceof ReentrantReadWriteLock.WriteLock write ? write.getHoldCount() : -1;
    }

    @Nullable
    HeldLock older() {
        return older;
    }

    void forget() {
        if (holder.locks == this) {
            holder.locks = older;
        }
        for (HeldLock each = holder.locks; each != null; each = each.older) {
            if (each.older == this) {
                each.older = older;
            }
        }
        if (environment != Environment.REAL) {
            SimulatedLocks.released(this);
        }
    }

    IllegalStateException cannotWait() {
        return new IllegalStateException("Cannot wait while holding the lock that was taken at " + place
                + ". A JDK lock belongs to its thread, so the wait would block the thread \""
                + Thread.currentThread().getName() + "\", which must not block. Use a dev.weft.sync.Mutex, or unlock"
                + " before waiting");
    }

    IllegalStateException cannotMove() {
        return new IllegalStateException(
                "Cannot go back to another dispatcher while holding the lock that was taken at "
                        + place
                        + ". A JDK lock belongs to its thread. Use a dev.weft.sync.Mutex, or unlock before leaving the"
                        + " body of Weft.on");
    }
}
