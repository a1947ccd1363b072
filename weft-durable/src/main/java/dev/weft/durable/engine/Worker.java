package dev.weft.durable.engine;

import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunEvent;
import dev.weft.durable.engine.WorkLoop.Chore;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Rows.Lease;
import dev.weft.durable.store.Rows.Logged;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Store;
import dev.weft.internal.env.Environment;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The inside of an engine, from opening to closing: its workflows, its {@link WorkLoop}, its {@link Places}, and the tasks
 * that keep house.
 */
public final class Worker {
    private static final long CLOSE_MILLIS = 3_000;
    private static final long MAX_SWEEP_MILLIS = TimeUnit.HOURS.toMillis(1);

    public final Store store;
    public final RunCodec codec;
    public final ResultWaiters waiters;
    public final Listeners listeners;

    final Environment environment = Environment.current();
    final ThrottledLog log = new ThrottledLog();
    final Places places;

    /** Held to claim, so that whoever takes it once draining has begun finds every claim in {@link #places}. */
    final ReentrantLock lock = new ReentrantLock();

    private final WorkLoop loop;
    private final long leaseMillis;
    private final @Nullable Duration retention;
    private final Map<String, Registration> workflows = new ConcurrentHashMap<>();
    private final Scope tasks = Scope.open(Dispatchers.io(), ThrottledLog::crash);
    private final AtomicBoolean looping = new AtomicBoolean();
    private final AtomicBoolean closed = new AtomicBoolean();

    public Worker(Database database, RunCodec codec, int concurrency, Duration lease, @Nullable Duration retention) {
        this.codec = codec;
        this.leaseMillis = lease.toMillis();
        this.retention = retention;
        this.waiters = new ResultWaiters(environment);
        this.listeners = new Listeners(log);
        this.store = new Store(database, this::onIntervention);
        this.places = new Places(this, concurrency, leaseMillis);
        this.loop = new WorkLoop(this);
    }

    public void register(String name, Registration workflow) throws SQLException {
        lock.lock();
        try {
            requireOpen();
            if (workflows.containsKey(name)) {
                throw new IllegalArgumentException("A workflow named \"" + name + "\" is already registered");
            }
            if (workflows.isEmpty()) {
                store.database.upgrade();
                store.database.enlist(places.leases());
                if (retention != null) {
                    long millis = Columns.millis(retention, "retention");
                    tasks.launch("retention", () -> sweep(millis));
                }
            }
            workflows.put(name, workflow);
            List.of(Chore.STUCK_RUNS, Chore.NOTICES, Chore.SCHEDULES).forEach(loop::add);
            tasks.launch("waits of " + name, () -> wakeChangedWaits(name, workflow));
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
        ParkedWaits waits = new ParkedWaits(store, codec);
        for (long pause = leaseMillis; ; ) {
            try {
                if (waits.wakeChanged(name, workflow)) {
                    wake();
                }
            } catch (SQLException failure) {
                log.report("The engine is waiting for the database", failure);
                Weft.sleep(Duration.ofMillis(WorkLoop.POLL_MILLIS));
                continue;
            }
            if (!store.database.isShared()) {
                return;
            }
            Weft.sleep(Duration.ofMillis(pause));
            pause *= 2;
        }
    }

    /** Purges the runs that have been kept for long enough, ten times in each period of retention. */
    @Suspends
    private void sweep(long retentionMillis) {
        long pause = Math.max(WorkLoop.POLL_MILLIS, Math.min(retentionMillis / 10, MAX_SWEEP_MILLIS));
        while (true) {
            try {
                store.purges.purge(retentionMillis);
            } catch (SQLException failure) {
                log.report("Old runs could not be purged", failure);
            }
            Weft.sleep(Duration.ofMillis(pause));
        }
    }

    /** Starts the loop, unless it is running. An engine that is only a client needs it to watch for results. */
    public void startLoop() {
        if (looping.get()) {
            return;
        }
        synchronized (looping) {
            if (!isClosed() && !looping.getAndSet(true)) {
                store.database.listen(() -> {
                    loop.add(Chore.RESULTS);
                    loop.add(Chore.NOTICES);
                    wake();
                });
                tasks.launch("durable engine", () -> loop.run());
            }
        }
    }

    /** A run that this process terminates stops at once. Those that other processes terminate are found within a second. */
    private void onIntervention(Logged logged) {
        listeners.tell(logged.id(), logged.workflow(), logged.event());
        if (logged.event().kind() == RunEvent.Kind.TERMINATED) {
            waiters.wake(logged.id());
            loop.add(Chore.LEASES);
        }
    }

    void wake() {
        loop.wake();
    }

    /** Tells this worker and the others that a run may have become due, or have ended. */
    public void announceWork() {
        wake();
        store.database.hint();
    }

    /** Makes the loop deliver notices when it next wakes. */
    public void expectNotices() {
        loop.add(Chore.NOTICES);
    }

    /** Makes the loop read the schedules when it next wakes. */
    public void expectSchedules() {
        loop.add(Chore.SCHEDULES);
    }

    /** Makes the loop watch for a transaction that a caller has yet to commit. */
    public void expectCommit() {
        startLoop();
        loop.expectCommit();
    }

    /** A clock that never goes back. */
    long millis() {
        return TimeUnit.NANOSECONDS.toMillis(environment.nanoTime());
    }

    List<String> workflows() {
        return List.copyOf(workflows.keySet());
    }

    Registration registration(String workflow) {
        return Objects.requireNonNull(workflows.get(workflow));
    }

    public boolean isRegistered(String workflow) {
        return workflows.containsKey(workflow);
    }

    /** Whether no worker is left to try a stuck run. One that has just started may not have tried it yet. */
    public boolean hasGivenUpOn(Summary run) {
        return !store.database.isShared() && (!isRegistered(run.workflow()) || store.leases.hasRefused(run));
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
        places.draining = true;
        Weft.blocking(this::stopClaiming);
        wake();
        Weft.await(places.drained);
    }

    /** Waits for a claim that is under way. */
    private void stopClaiming() {
        lock.lock();
        try {
            places.claimsHaveStopped();
        } finally {
            lock.unlock();
        }
    }

    public void close() throws SQLException {
        synchronized (looping) {
            if (closed.getAndSet(true)) {
                return;
            }
        }
        places.draining = true;
        log.mute();
        tasks.close();
        places.close();
        waiters.ids().forEach(waiters::wake);
        if (store.database.isShared()) {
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
        try (Database database = store.database) {
            handBack(database);
        } finally {
            lock.unlock();
        }
    }

    private void handBack(Database database) {
        try {
            for (Lease lease : places.leases()) {
                store.leases.release(lease);
                database.hint();
            }
        } catch (SQLException e) {
            ThrottledLog.LOG.log(
                    Level.WARNING, "Runs could not be handed back; the next worker will take them over", e);
        }
    }
}
