package dev.weft.internal.job;

import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.WeftThread;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Strand;
import java.util.concurrent.locks.LockSupport;

/**
 * The coarse clock behind {@code Weft.yieldIfDue}. Reading it is one load, where {@code nanoTime} would cost tens of
 * nanoseconds. Its thread lives only while some loop keeps looking.
 */
@Direct
public final class Preemption {
    private static final long TICK_NANOS = 3_000_000;

    /** Shown while there is no thread. No strand ever remembers it, so the first to look starts one. */
    private static final byte STOPPED = -1;

    private static final int SIMULATED_ODDS = 32;

    /** Never zero, which is a new strand's tick. Written under the lock of this class, as is {@code watched}. */
    private static volatile byte now = STOPPED;

    private static boolean watched;

    private Preemption() {}

    public static byte now() {
        return now;
    }

    /** The clock has moved since the running strand last looked. */
    @Suspends
    @Frameless
    public static void ticked() {
        Strand strand = Strand.current();
        boolean keepsThread = strand instanceof Job job ? job.holdsLocks() : strand instanceof PlainStrand;
        if (keepsThread ? !ThreadState.current().isNonBlocking() : strand instanceof Job) {
            Job.checkpoint(strand); // If this throws, the tick stays unseen, and so the next poll throws too.
        }
        boolean givesWay = strand instanceof Job job && job.canGiveWay() && !keepsThread;
        if (strand instanceof Job job && job.context.environment() != Environment.REAL) {
            // A simulation goes by its seed. The strand remembers no tick, so every poll comes here.
            if (givesWay && job.context.environment().random(SIMULATED_ODDS) == 0) {
                job.park(Pause.YIELD);
            }
            return;
        }
        strand.tick = watch();
        if (givesWay && strand instanceof Job job && job.isSpentByTick()) {
            job.park(Pause.YIELD);
        }
    }

    private static synchronized byte watch() {
        watched = true;
        if (now == STOPPED) {
            WeftThread.startDetached(() -> new WeftThread("weft-preemption", Preemption::run));
            now = 1;
        }
        return now;
    }

    private static void run() {
        do {
            LockSupport.parkNanos(TICK_NANOS);
            Thread.interrupted();
        } while (tick());
    }

    private static synchronized boolean tick() {
        now = watched ? (byte) (now % Byte.MAX_VALUE + 1) : STOPPED;
        watched = false;
        return now != STOPPED;
    }
}
