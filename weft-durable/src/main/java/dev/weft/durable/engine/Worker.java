package dev.weft.durable.engine;

import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.internal.env.Environment;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/**
 * An engine's tasks: a loop that claims runs as they come due and watches for those that callers await, and an {@link
 * Execution} for each claim. They call the database directly, since they are on {@code io()}.
 *
 * <p>The loop sleeps until the next run is due or something in this process wakes it. In real time it also looks once a
 * second, for what other processes did; a simulation has none, so its clock can jump days at a time.
 */
public final class Worker {
    private static final long POLL_MILLIS = 1_000;

    /** A run that is due and was not claimed is locked by someone else. */
    private static final long CONTENDED_MILLIS = 10;

    private static final long CLOSE_MILLIS = 3_000;

    public final Database database;
    final RunCodec codec;
    final ThrottledLog log = new ThrottledLog();
    public final ResultWaiters waiters;

    private final Environment environment = Environment.current();
    private final Leases leases;
    private final Runs runs;
    private final int concurrency;
    private final Map<String, Registration> workflows = new ConcurrentHashMap<>();
    private final Set<Lease> held = ConcurrentHashMap.newKeySet();
    private final Scope loop = Scope.open(Dispatchers.io(), Worker::logCrash);
    private final Scope executions = Scope.open(Dispatchers.io(), Worker::logCrash);

    /** Held to claim, so that whoever takes it once draining has begun finds every claim in {@link #held}. */
    private final ReentrantLock lock = new ReentrantLock();

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean looping;
    private volatile boolean draining;
    private volatile boolean newsFromOutside;
    private volatile boolean stuckUntried;
    private volatile boolean wantsRoom;
    private volatile CompletableFuture<Boolean> wakeUp = environment.newFuture();

    public Worker(Database database, Runs runs, RunCodec codec, int concurrency) {
        this.database = database;
        this.runs = runs;
        this.codec = codec;
        this.concurrency = concurrency;
        this.leases = new Leases(database);
        this.waiters = new ResultWaiters(environment);
    }

    public void register(String name, Registration workflow) throws SQLException {
        lock.lock();
        try {
            requireOpen();
            if (workflows.containsKey(name)) {
                throw new IllegalArgumentException("A workflow named \"" + name + "\" is already registered");
            }
            if (workflows.isEmpty()) {
                database.enlist(held);
            }
            workflows.put(name, workflow);
            stuckUntried = true;
        } finally {
            lock.unlock();
        }
        startLoop();
        wake();
    }

    public void startLoop() {
        if (looping) {
            return;
        }
        lock.lock();
        try {
            if (!looping && !isClosed()) {
                looping = true;
                database.listen(() -> {
                    newsFromOutside = true;
                    wake();
                });
                loop.launch("durable engine", this::loop);
            }
        } finally {
            lock.unlock();
        }
    }

    public void wake() {
        wakeUp.complete(true);
    }

    @Suspends
    private void loop() {
        boolean polls = environment == Environment.REAL;
        long lastPoll = System.nanoTime();
        while (!isClosed()) {
            // Replaced before looking, so that whatever happens from here on ends the wait below.
            CompletableFuture<Boolean> woken = environment.newFuture();
            wakeUp = woken;
            if (polls && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastPoll) >= POLL_MILLIS) {
                lastPoll = System.nanoTime();
                newsFromOutside = true;
                stuckUntried = true;
            }
            long pause;
            try {
                pause = Math.min(look(), polls ? POLL_MILLIS : Long.MAX_VALUE);
            } catch (SQLException | RuntimeException failure) {
                log.report("The engine is waiting for the database", failure);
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

    /** Returns how long nothing more will be due for. */
    private long look() throws SQLException {
        if (newsFromOutside) {
            newsFromOutside = false;
            runs.settled(waiters.ids()).forEach(waiters::wake);
        }
        List<String> names = List.copyOf(workflows.keySet());
        wantsRoom = true; // Before counting, so that a run which ends meanwhile wakes the loop.
        lock.lock();
        try {
            if (names.isEmpty() || draining || room() == 0) {
                return Long.MAX_VALUE;
            }
            if (stuckUntried) {
                int room = room();
                List<Claim> stuck = leases.claimStuck(names, room);
                stuckUntried = stuck.size() == room || names.size() != workflows.size();
                executeAll(stuck);
            }
            int room = room();
            List<Claim> due = room == 0 ? List.of() : leases.claim(names, room);
            executeAll(due);
            if (due.size() == room) {
                return Long.MAX_VALUE; // Each of those wakes the loop as it ends.
            }
        } finally {
            lock.unlock();
        }
        wantsRoom = false;
        Optional<Long> next = leases.nextDue(names);
        return next.map(millis -> millis > 0 ? millis : CONTENDED_MILLIS).orElse(Long.MAX_VALUE);
    }

    private int room() {
        return concurrency - held.size();
    }

    /** If the engine has closed meanwhile, none can be launched, and all are handed back. */
    private void executeAll(List<Claim> claims) {
        claims.forEach(claim -> held.add(claim.lease()));
        claims.forEach(this::execute);
    }

    private void execute(Claim claim) {
        Registration workflow = Objects.requireNonNull(workflows.get(claim.workflow()));
        Journal journal = new Journal(database, leases, log, claim);
        executions.launch("run " + claim.lease().id(), () -> {
            try {
                Execution.run(this, claim, journal, workflow);
            } finally {
                if (!isClosed()) {
                    held.remove(claim.lease());
                    waiters.wake(claim.lease().id());
                    database.hint();
                    if (wantsRoom || !journal.ended) {
                        wake();
                    }
                }
            }
        });
    }

    public boolean isRegistered(String workflow) {
        return workflows.containsKey(workflow);
    }

    /** Whether nobody is left to try a stuck run. This worker may not yet have, if it has just started. */
    public boolean hasGivenUpOn(Summary run) {
        return !database.isShared() && (!isRegistered(run.workflow()) || leases.hasRefused(run));
    }

    boolean isDraining() {
        return draining;
    }

    public void requireOpen() {
        if (isClosed()) {
            throw new IllegalStateException("The engine is closed");
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    @Suspends
    public void drain() {
        draining = true;
        Weft.blocking(this::stopClaiming);
        executions.join();
    }

    /** Waits for a claim that is under way. */
    @SuppressWarnings("LockNotBeforeTry")
    private void stopClaiming() {
        lock.lock();
        lock.unlock();
    }

    public void close() throws SQLException {
        if (closed.getAndSet(true)) {
            return;
        }
        draining = true;
        log.mute();
        loop.close();
        executions.close();
        waiters.ids().forEach(waiters::wake);
        if (database.isShared()) {
            releaseOrLeaveToLapse();
        } else {
            release();
        }
    }

    /** A server that is down may keep each queued write waiting for half a minute, and leases lapse by themselves. */
    private void releaseOrLeaveToLapse() {
        Runnable release = () -> {
            try {
                release();
            } catch (SQLException e) {
                ThrottledLog.LOG.log(Level.WARNING, "The database could not be closed", e);
            }
        };
        Thread thread = new Thread(release, "weft-durable-close");
        thread.setDaemon(true);
        thread.start();
        try {
            thread.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Hands back the runs that are in progress, which fences off whatever their tasks do while they unwind. */
    private void release() throws SQLException {
        lock.lock();
        try (database) {
            handBack();
        } finally {
            lock.unlock();
        }
    }

    private void handBack() {
        try {
            for (Lease lease : held) {
                leases.abandon(lease, Status.READY, 0, null);
                database.hint();
            }
        } catch (SQLException e) {
            ThrottledLog.LOG.log(
                    Level.WARNING, "Runs could not be handed back; the next worker will take them over", e);
        }
    }

    private static void logCrash(Throwable failure) {
        ThrottledLog.LOG.log(Level.ERROR, "A task of the durable engine crashed", failure);
    }
}
