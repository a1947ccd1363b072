package dev.weft.durable.engine;

import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.durable.store.Signals;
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

    /** How soon to look again when a run is due but could not be claimed, because another worker has its row locked. */
    private static final long CONTENDED_MILLIS = 10;

    private static final long CLOSE_MILLIS = 3_000;

    /** A run that is being executed. */
    private record Running(Journal journal, Task<?> task) {}

    public final Database database;
    final RunCodec codec;
    final ThrottledLog log = new ThrottledLog();
    public final ResultWaiters waiters;

    private final Environment environment = Environment.current();
    private final Leases leases;
    private final Runs runs;
    private final Signals signals;
    private final Isolation isolation;
    private final long leaseMillis;
    private final int concurrency;
    private final Map<String, Registration> workflows = new ConcurrentHashMap<>();

    /** The leases of the runs that are being executed, and of the suspects that are waiting for that. */
    private final Set<Lease> held = ConcurrentHashMap.newKeySet();

    private final Map<Lease, Running> running = new ConcurrentHashMap<>();
    private final CompletableFuture<Boolean> drained = environment.newFuture();
    private final Scope loop = Scope.open(Dispatchers.io(), Worker::logCrash);
    private final Scope executions = Scope.open(Dispatchers.io(), Worker::logCrash);

    /** Held to claim, so that whoever takes it once draining has begun finds every claim in {@link #held}. */
    private final ReentrantLock lock = new ReentrantLock();

    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean looping;
    private volatile boolean draining;
    private volatile boolean claimsStopped;
    private volatile boolean leasesUnchecked;
    private volatile boolean newsFromOutside;
    private volatile boolean stuckUntried;
    private volatile boolean wantsRoom;
    private volatile CompletableFuture<Boolean> wakeUp = environment.newFuture();

    public Worker(Database database, RunCodec codec, int concurrency, Duration lease) {
        this.database = database;
        this.runs = new Runs(database);
        this.signals = new Signals(database);
        this.leaseMillis = lease.toMillis();
        this.codec = codec;
        this.concurrency = concurrency;
        this.leases = new Leases(database);
        this.isolation = new Isolation(
                leases, leaseMillis, () -> TimeUnit.NANOSECONDS.toMillis(environment.nanoTime()), this::execute);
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
                database.upgrade();
                database.enlist(held);
            }
            workflows.put(name, workflow);
            stuckUntried = true;
            loop.launch("waits of " + name, () -> wakeChangedWaits(name, workflow));
        } finally {
            lock.unlock();
        }
        startLoop();
        wake();
    }

    /**
     * Shows a workflow's new code to its parked runs. Where there are other workers, older ones may go on parking runs
     * until the deploy is over, so it looks again at intervals that double.
     */
    @Suspends
    private void wakeChangedWaits(String name, Registration workflow) {
        ParkedWaits waits = new ParkedWaits(runs, codec);
        for (long pause = leaseMillis; ; ) {
            try {
                if (waits.wakeChanged(name, workflow)) {
                    wake();
                }
            } catch (SQLException failure) {
                log.report("The engine is waiting for the database", failure);
                Weft.sleep(Duration.ofMillis(POLL_MILLIS));
                continue;
            }
            if (!database.isShared()) {
                return;
            }
            Weft.sleep(Duration.ofMillis(pause));
            pause *= 2;
        }
    }

    /** Starts the loop, unless it is running. An engine that is only a client needs it to watch for results. */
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

    /** Stops executing the runs that have been terminated. Those that other processes terminate are found within a second. */
    public void checkLeases() {
        leasesUnchecked = true;
        wake();
    }

    /** Makes the loop look at the database again. */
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
                leasesUnchecked = true;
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
        wantsRoom = true; // This is set before counting, so that a run which ends meanwhile wakes the loop.
        long pause;
        lock.lock();
        try {
            if (leasesUnchecked) {
                leasesUnchecked = false;
                leases.ended(held).forEach(this::revoke);
            }
            if (draining) {
                handBackSuspects();
                return Long.MAX_VALUE;
            }
            pause = isolation.advance(held);
            if (names.isEmpty() || isolation.isActive()) {
                return pause;
            }
            boolean full = claim(names);
            pause = isolation.advance(held);
            if (full || isolation.isActive()) {
                return pause; // Each run wakes the loop as it ends.
            }
        } finally {
            lock.unlock();
        }
        wantsRoom = false;
        Optional<Long> next = leases.nextDue(names);
        return Math.min(
                pause,
                next.map(millis -> millis > 0 ? millis : CONTENDED_MILLIS).orElse(Long.MAX_VALUE));
    }

    private int room() {
        return concurrency - held.size();
    }

    /** Returns whether it filled all the room that there was. */
    private boolean claim(List<String> names) throws SQLException {
        int room = room();
        if (stuckUntried && room > 0) {
            List<Claim> stuck = leases.claimStuck(names, room);
            stuckUntried = stuck.size() == room || names.size() != workflows.size();
            admit(stuck);
        }
        room = room();
        List<Claim> due = room == 0 ? List.of() : leases.claim(names, room);
        admit(due);
        return due.size() == room;
    }

    /** All are held before any is launched. If the engine has closed meanwhile, launching fails, and all are handed back. */
    private void admit(List<Claim> claims) {
        claims.forEach(claim -> held.add(claim.lease()));
        claims.forEach(isolation::admit);
    }

    private void execute(Claim claim) {
        Registration workflow = Objects.requireNonNull(workflows.get(claim.workflow()));
        Journal journal = new Journal(database, leases, signals, log, claim);
        Lease lease = claim.lease();
        Task<?> task = executions.launch("run " + lease.id(), () -> {
            try {
                Execution.run(this, claim, journal, workflow);
            } finally {
                if (!isClosed()) {
                    free(lease);
                    database.hint();
                    if (wantsRoom || !journal.ended || isolation.isActive()) {
                        wake();
                    }
                }
            }
        });
        running.put(lease, new Running(journal, task));
        if (!held.contains(lease)) {
            running.remove(lease); // It ended before it was recorded.
        }
    }

    /** Cancels a run's step, and frees its place at once, since the step may ignore that. */
    private void revoke(Lease lease) {
        Running run = running.get(lease);
        if (run != null) {
            run.journal.revoked = true;
            run.task.cancel();
        }
        free(lease);
    }

    private void free(Lease lease) {
        held.remove(lease);
        running.remove(lease);
        waiters.wake(lease.id());
        checkDrained();
    }

    private void handBackSuspects() throws SQLException {
        for (Claim suspect : isolation.waiting()) {
            if (held.contains(suspect.lease())) {
                leases.abandon(suspect.lease(), Status.READY, 0, null);
                free(suspect.lease());
            }
        }
    }

    public boolean isRegistered(String workflow) {
        return workflows.containsKey(workflow);
    }

    /** Whether no worker is left to try a stuck run. One that has just started may not have tried it yet. */
    public boolean hasGivenUpOn(Summary run) {
        return !database.isShared() && (!isRegistered(run.workflow()) || leases.hasRefused(run));
    }

    /** Whether executions are to let their runs go at their next checkpoints. */
    boolean wantsRunsBack() {
        return draining || isolation.isActive();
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
        wake();
        Weft.await(drained);
    }

    /** Waits for a claim that is under way. */
    private void stopClaiming() {
        lock.lock();
        try {
            claimsStopped = true;
            checkDrained();
        } finally {
            lock.unlock();
        }
    }

    private void checkDrained() {
        if (claimsStopped && held.isEmpty()) {
            drained.complete(true);
        }
    }

    public void close() throws SQLException {
        if (closed.getAndSet(true)) {
            return;
        }
        draining = true;
        log.mute();
        loop.close();
        executions.close();
        drained.complete(true);
        waiters.ids().forEach(waiters::wake);
        if (database.isShared()) {
            releaseOrLeaveToLapse();
        } else {
            release();
        }
    }

    /** Waits only briefly, because a server that is down may hold each write for half a minute, and leases lapse anyway. */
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
