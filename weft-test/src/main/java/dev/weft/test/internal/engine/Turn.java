package dev.weft.test.internal.engine;

import dev.weft.Dispatchers;
import dev.weft.Task;
import dev.weft.internal.env.Environment;
import dev.weft.internal.pool.Rejectable;
import dev.weft.internal.simulation.SimulationAccess;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * One piece of work that was given to a dispatcher: a turn of a task, or plain code.
 *
 * @param accepted whether it is for an {@link ExecutorService} that had not been shut down at the time
 */
record Turn(SimulatedEnvironment environment, SimulatedDispatcher simulated, Runnable work, boolean accepted)
        implements Runnable {
    /** Platform threads, whose state tells whether they are blocked. */
    private static final Executor BLOCKING = Executors.newCachedThreadPool(loop -> {
        Thread thread = new Thread(null, loop, "weft-simulated-io", 0, false);
        thread.setDaemon(true);
        return thread;
    });

    /** Called on the simulation's thread. Code that may block, or may care which thread it is on, goes to another. */
    @Override
    public void run() {
        Executor base = simulated.base();
        if (base == Dispatchers.io() && !(work instanceof Task)) {
            runOn(BLOCKING);
        } else if (base == Dispatchers.cpu() || base == Dispatchers.io() || base instanceof Dispatchers.Single) {
            if (environment.hasKeptThreads()) {
                // This turn must not see the thread-locals of a kept wait, nor stop the loop by waiting for its
                // monitors.
                runOn(BLOCKING);
            } else {
                environment.runHere(this);
            }
        } else if (accepted && ((ExecutorService) base).isShutdown()) {
            // In production it would have been in the queue by then, and a shutdown runs what is there.
            runOn(BLOCKING);
        } else {
            runOn(base);
        }
    }

    /** Whether it is a turn of a task or a promise, which gives way to the dispatcher's other work while it waits. */
    boolean isOfJob() {
        return work instanceof Rejectable;
    }

    /** Does the work on the current thread, which may block only if a thread of the real dispatcher could. */
    void perform() {
        if (simulated.base() instanceof Dispatchers.Single) {
            SimulationAccess.runNonBlocking(work);
        } else {
            work.run();
        }
    }

    private void runOn(Executor executor) {
        OffThreadTurn offThreadTurn = new OffThreadTurn(environment, this);
        try {
            handOver(executor, offThreadTurn);
        } catch (RuntimeException refusal) {
            if (work instanceof Rejectable rejectable) {
                rejectable.reject(refusal);
            } else {
                environment.uncaught(refusal);
            }
            offThreadTurn.end();
        }
        offThreadTurn.accompany();
    }

    /** What the executor does to get it running, such as making a thread or calling another executor, is for real. */
    private void handOver(Executor executor, OffThreadTurn offThreadTurn) {
        Environment.enter(Environment.REAL);
        try {
            executor.execute(offThreadTurn);
        } finally {
            Environment.enter(environment);
        }
    }
}
