package dev.weft.internal.pool;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A pool of one worker whose threads never start, so that a test can play their parts. At first, {@code owner} has the
 * worker and is in the middle of a task.
 */
public final class HandOffRace {
    /** Steps that run at the same time, each on a thread of its own. */
    public static final List<List<Consumer<HandOffRace>>> SCENARIOS = List.of(
            List.of(HandOffRace::queueTwo, HandOffRace::displaceAndSteal),
            List.of(HandOffRace::queueTwoAndGivePlace, HandOffRace::displace),
            List.of(HandOffRace::fallAsleep, HandOffRace::submitFromOutside),
            List.of(HandOffRace::fallAsleep, HandOffRace::displace, HandOffRace::submitFromOutside),
            List.of(HandOffRace::handOver, HandOffRace::takePlace, HandOffRace::displace));

    private final WorkStealingPool pool = new WorkStealingPool("race", 1, Long.MAX_VALUE, 10, thread -> {});
    private final Worker worker = pool.workers[0];
    private final WorkerThread owner = new WorkerThread(pool, "owner");
    private final WorkerThread kept = new WorkerThread(pool, "kept");
    private final Runnable[] tasks = {new Work(), new Work()};
    private final List<Runnable> taken = new ArrayList<>();
    private int queued;

    private static final class Work implements Runnable {
        @Override
        public void run() {}
    }

    public HandOffRace() {
        pool.idle.tryTake(owner);
    }

    private void queueTwo() {
        worker.offer(tasks[queued++], worker.spawned);
        worker.offer(tasks[queued++], worker.spawned);
    }

    private void queueTwoAndGivePlace() {
        queueTwo();
        owner.givePlace();
    }

    private void submitFromOutside() {
        pool.executeShared(tasks[queued++]);
    }

    private void fallAsleep() {
        owner.sleep(worker);
    }

    private void displace() {
        pool.displace(worker);
    }

    private void displaceAndSteal() {
        displace();
        takeUnowned();
    }

    private void takePlace() {
        pool.idle.tryTake(kept);
    }

    private void handOver() {
        pool.idle.handOver(owner, kept);
    }

    private void takeUnowned() {
        for (Runnable task = pool.pollShared(); task != null; task = pool.pollShared()) {
            taken.add(task);
        }
    }

    /** Once all is quiet: what is wrong, or null. */
    public String fault() {
        if (worker.retired && worker.thread != null && pool.workers[0].thread == null && pool.idle.isWaking()) {
            // The worker was retired as it woke. Its thread still searches, and here finds nothing.
            pool.idle.wokeUp();
            pool.idle.stopSearching();
            worker.thread.sleep(worker);
        }
        Worker current = pool.workers[0];
        WorkerThread thread = current.thread;
        if (taken.size() < queued && thread == null) {
            return "a task is waiting, and the worker is asleep";
        }
        if (current.retired || pool.idle.asleepCount() != (thread == null ? 1 : 0)) {
            return "the pool has lost or gained a worker";
        }
        for (WorkerThread each : List.of(owner, kept)) {
            if (each.worker != null ? each.worker.thread != each : each == thread) {
                return each.getName() + " and its worker disagree";
            }
        }
        if (pool.idle.displacedCount() != (worker.retired && worker.thread != null ? 1 : 0)) {
            return "the count of displaced threads is wrong";
        }
        takeUnowned();
        for (Runnable task = current.giveAny(); task != null; task = current.giveAny()) {
            taken.add(task);
        }
        boolean eachOnce = taken.size() == queued && (queued < 2 || taken.get(0) != taken.get(1));
        return eachOnce ? null : taken.size() + " of " + queued + " tasks can be found";
    }
}
