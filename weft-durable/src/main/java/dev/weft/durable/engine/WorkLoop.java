package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.store.Interventions.Delivered;
import dev.weft.internal.env.Environment;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The task that claims runs as they come due, and does a worker's other chores. It calls the database directly, since it
 * is on {@code io()}.
 *
 * <p>It sleeps until the next run is due or something in this process wakes it. In real time it also looks once a
 * second, for what other processes did; a simulation has none, so its clock can jump days at a time.
 */
final class WorkLoop {
    static final long POLL_MILLIS = 1_000;

    private static final long BLOCKED_NOTICE_MILLIS = 50;
    private static final long FIRST_FOLLOW_UP_MILLIS = 5;
    private static final long SIMULATED_FOLLOW_UP_MILLIS = TimeUnit.HOURS.toMillis(1);

    /** What the loop does only when there is reason to. */
    enum Chore {
        /** Wake the callers whose runs have ended in other processes. */
        RESULTS,
        /** Stop executing the runs that have been terminated or taken over. */
        LEASES,
        NOTICES,
        SCHEDULES,
        STUCK_RUNS
    }

    private final Worker worker;
    private final Places places;
    private final Claimer claimer;
    private final Scheduler scheduler;
    private final boolean polls;
    private final Set<Chore> chores = ConcurrentHashMap.newKeySet();
    private volatile CompletableFuture<Boolean> wakeUp;

    /** When a caller last wrote in a transaction of its own. */
    private volatile @Nullable Long lastUncommitted;

    WorkLoop(Worker worker) {
        this.worker = worker;
        this.places = worker.places;
        this.claimer = new Claimer(worker);
        this.scheduler = new Scheduler(worker);
        this.polls = worker.environment == Environment.REAL;
        this.wakeUp = worker.environment.newFuture();
    }

    /** The chore is done when the loop next wakes. */
    void add(Chore chore) {
        chores.add(chore);
    }

    void wake() {
        wakeUp.complete(true);
    }

    /** Nothing tells of a caller's commit, so the loop looks for it at intervals that double. */
    void expectCommit() {
        lastUncommitted = worker.millis();
        wake();
    }

    @Suspends
    void run() {
        long lastPoll = worker.millis();
        while (!worker.isClosed()) {
            // Replaced before looking, so that whatever happens from here on ends the wait below.
            CompletableFuture<Boolean> woken = worker.environment.newFuture();
            wakeUp = woken;
            if (polls && worker.millis() - lastPoll >= POLL_MILLIS) {
                lastPoll = worker.millis();
                chores.addAll(EnumSet.allOf(Chore.class));
            }
            long pause = Math.min(followUp(), polls ? POLL_MILLIS : Long.MAX_VALUE);
            try {
                pause = Math.min(pause, look());
            } catch (SQLException | RuntimeException failure) {
                worker.log.report("The engine is waiting for the database", failure);
                chores.addAll(EnumSet.allOf(Chore.class));
                Weft.sleep(Duration.ofMillis(POLL_MILLIS / 4));
                continue;
            }
            if (pause == Long.MAX_VALUE) {
                Weft.await(woken);
            } else {
                Weft.timeoutOrNull(Duration.ofMillis(pause), () -> Weft.await(woken));
            }
        }
    }

    private long followUp() {
        Long last = lastUncommitted;
        long since = last == null ? Long.MAX_VALUE : worker.millis() - last;
        if (since > (polls ? 2 * POLL_MILLIS : SIMULATED_FOLLOW_UP_MILLIS)) {
            return Long.MAX_VALUE;
        }
        chores.add(Chore.NOTICES);
        worker.store.database.hint();
        return Math.max(FIRST_FOLLOW_UP_MILLIS, since);
    }

    /** Returns how long nothing more will be due for. */
    private long look() throws SQLException {
        if (chores.remove(Chore.RESULTS)) {
            worker.store.runs.settled(worker.waiters.ids()).forEach(worker.waiters::wake);
        }
        worker.lock.lock();
        try {
            List<String> workflows = worker.workflows();
            return workflows.isEmpty() ? Long.MAX_VALUE : work(workflows);
        } finally {
            worker.lock.unlock();
        }
    }

    private long work(List<String> workflows) throws SQLException {
        long pause = chores.remove(Chore.NOTICES) ? deliverNotices() : Long.MAX_VALUE;
        if (chores.remove(Chore.LEASES)) {
            places.revokeEnded();
        }
        if (places.draining) {
            places.handBackSuspects();
            return pause;
        }
        pause = Math.min(pause, scheduler.advance(workflows, chores.remove(Chore.SCHEDULES)));
        claimer.stuckUntried |= chores.remove(Chore.STUCK_RUNS);
        long isolated = places.isolation.advance(places.leases());
        if (!places.isolation.isActive()) {
            pause = Math.min(pause, claimer.claim(workflows));
            isolated = places.isolation.advance(places.leases());
        }
        return Math.min(pause, isolated);
    }

    private long deliverNotices() throws SQLException {
        Delivered delivered = worker.store.interventions.deliverNotices();
        if (delivered.any()) {
            worker.store.database.hint();
        }
        if (!delivered.blocked()) {
            return Long.MAX_VALUE;
        }
        chores.add(Chore.NOTICES);
        return BLOCKED_NOTICE_MILLIS;
    }
}
