package dev.weft.test;

import dev.weft.Dispatchers;
import dev.weft.Task;
import dev.weft.internal.Rejectable;
import dev.weft.internal.Uncaught;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** One piece of work that was given to a dispatcher: a turn of a task, or plain code. */
record Turn(World world, Lane lane, Runnable work) implements Runnable {
    /** Platform threads, whose state tells whether they are blocked. */
    private static final Executor BLOCKING = Executors.newCachedThreadPool(loop -> {
        Thread thread = new Thread(null, loop, "weft-simulated-io", 0, false);
        thread.setDaemon(true);
        return thread;
    });

    /** Called on the simulation's thread. Code that may block, or may care which thread it is on, goes to another. */
    @Override
    public void run() {
        Executor base = lane.base();
        if (base == Dispatchers.io() && !(work instanceof Task)) {
            runOn(BLOCKING);
        } else if (base == Dispatchers.cpu() || base == Dispatchers.io() || base instanceof Dispatchers.Single) {
            Uncaught.run(work instanceof Task ? work : () -> World.BACKSTAGE.runNonBlocking(work));
            world.finish(this);
        } else {
            runOn(base);
        }
    }

    private void runOn(Executor executor) {
        Excursion excursion = new Excursion(world, this);
        try {
            executor.execute(excursion);
        } catch (RuntimeException refusal) {
            if (work instanceof Rejectable rejectable) {
                rejectable.reject(refusal);
            } else {
                world.uncaught(refusal);
            }
            excursion.end();
        }
        excursion.accompany();
    }
}
