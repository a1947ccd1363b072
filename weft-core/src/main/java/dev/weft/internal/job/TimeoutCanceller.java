package dev.weft.internal.job;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Environment;
import dev.weft.internal.pool.ElasticPool;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Cancels the region of a timeout, from the thread that every timer shares. Withdrawing a wait may run a user's code,
 * which would hold up all of them if it were slow; so such waits are withdrawn on other threads. Those are no
 * dispatcher's, since a dispatcher may be full of the very work that the user's code is to stop.
 */
public final class TimeoutCanceller implements Runnable {
    private static final int MAX_THREADS = 64;
    private static final Executor POOL = new ElasticPool(
            "weft-expiry", DispatcherThread::new, MAX_THREADS, MAX_THREADS, DispatcherThread.KEEP_ALIVE_NANOS);

    private final Region region;

    public TimeoutCanceller(Region region) {
        this.region = region;
    }

    @Override
    public void run() {
        Cancellation.expire(region);
    }

    /**
     * Tells a job that it is cancelled: on this thread if that cannot run a user's code, and otherwise on the pool. A
     * job that is not parked goes to the pool, since its next wait is unknown. If a parked job moves on to another wait
     * meanwhile, it withdraws that one itself, since it is already marked as cancelled.
     */
    static void poke(Job job) {
        if (job.context.environment() != Environment.REAL || (job.isParked() && !callsUser(job.waiting))) {
            job.poke();
            return;
        }
        try {
            POOL.execute(job::poke);
        } catch (Error noThreadOrMemory) {
            job.poke();
        }
    }

    private static boolean callsUser(@Nullable Wait<?> wait) {
        return wait != null && wait.withdrawRunsUserCode();
    }
}
