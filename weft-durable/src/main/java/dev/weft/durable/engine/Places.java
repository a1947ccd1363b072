package dev.weft.durable.engine;

import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.SuspendingSupplier;
import dev.weft.Task;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.History;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Lease;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The runs that a worker holds, each of which takes one of its places, and the tasks that execute them. */
final class Places {
    /** A run keeps its place for at least this long before it must make room for another workflow. */
    private static final long TURN_MILLIS = 1_000;

    private record Running(Journal journal, Task<?> task) {}

    final Isolation isolation;
    final CompletableFuture<Boolean> drained;

    /** Whether a run that ends must wake the loop, because others are waiting for its place. */
    volatile boolean wanted;

    /** Once set, no run is claimed again, and each is let go at its next checkpoint. */
    volatile boolean draining;

    private final Worker worker;
    private final int concurrency;

    /** The workflows of the runs that are being executed, and of the suspects that are waiting for that. */
    private final Map<Lease, String> held = new ConcurrentHashMap<>();

    private final Map<Lease, Running> running = new ConcurrentHashMap<>();
    private final Scope executions = Scope.open(Dispatchers.io(), ThrottledLog::crash);

    /** The workflow that is to give up one place. */
    private final AtomicReference<@Nullable String> owing = new AtomicReference<>();

    private volatile boolean claimsStopped;

    Places(Worker worker, int concurrency, long leaseMillis) {
        this.worker = worker;
        this.concurrency = concurrency;
        this.drained = worker.environment.newFuture();
        this.isolation = new Isolation(worker.store.leases, leaseMillis, worker::millis, this::execute);
    }

    /** A live view. */
    Set<Lease> leases() {
        return held.keySet();
    }

    int room() {
        return concurrency - held.size();
    }

    /** How many places each workflow has. */
    Map<String, Integer> shares() {
        Map<String, Integer> shares = new HashMap<>();
        held.values().forEach(workflow -> shares.merge(workflow, 1, Integer::sum));
        return shares;
    }

    /** Asks one run of a workflow to give up its place at a checkpoint. Null withdraws the request. */
    void reclaimFrom(@Nullable String workflow) {
        owing.set(workflow);
    }

    /** Whether a run that has had its place for so long is to let it go. If so, the caller must do that. */
    boolean wantsBack(String workflow, long heldMillis) {
        if (draining || isolation.isActive()) {
            return true;
        }
        String asked = owing.get();
        return heldMillis >= TURN_MILLIS && workflow.equals(asked) && owing.compareAndSet(asked, null);
    }

    /** All are held before any is launched. If the engine has closed meanwhile, launching fails, and all are handed back. */
    void admit(List<Claim> claims) {
        claims.forEach(claim -> held.put(claim.lease(), claim.workflow()));
        for (Claim claim : claims) {
            if (claim.takenOver()) {
                worker.listeners.tell(
                        claim.lease().id(), claim.workflow(), History.event(claim.now(), Kind.TAKEN_OVER, ""));
            }
            isolation.admit(claim);
        }
    }

    private void execute(Claim claim) {
        Registration workflow = worker.registration(claim.workflow());
        Journal journal = new Journal(worker, claim);
        Lease lease = claim.lease();
        Task<?> task = executions.launch("run " + lease.id(), () -> {
            try {
                Execution.run(worker, claim, journal, workflow);
            } finally {
                if (!worker.isClosed()) {
                    free(lease);
                    worker.store.database.hint();
                    if (wanted || !journal.ended || claim.isChild() || isolation.isActive()) {
                        worker.wake();
                    }
                }
            }
        });
        running.put(lease, new Running(journal, task));
        if (!held.containsKey(lease)) {
            running.remove(lease); // It ended before it was recorded.
        }
    }

    /** Starts a task that no run waits for, and that closing the engine cancels. */
    <T> Task<T> detach(SuspendingSupplier<T, RuntimeException> body) {
        return executions.async(body);
    }

    /** Cancels the steps of the runs that were terminated or taken over, and frees their places at once, since a step may ignore that. */
    void revokeEnded() throws SQLException {
        for (Lease lease : worker.store.leases.ended(leases())) {
            Running run = running.get(lease);
            if (run != null) {
                run.journal.revoked = true;
                run.task.cancel();
            }
            free(lease);
        }
    }

    private void free(Lease lease) {
        held.remove(lease);
        running.remove(lease);
        worker.waiters.wake(lease.id());
        checkDrained();
    }

    void handBackSuspects() throws SQLException {
        for (Claim suspect : isolation.waiting()) {
            if (held.containsKey(suspect.lease())) {
                worker.store.leases.release(suspect.lease());
                free(suspect.lease());
            }
        }
    }

    /** Notes that no claim is under way, and that none will be. */
    void claimsHaveStopped() {
        claimsStopped = true;
        checkDrained();
    }

    private void checkDrained() {
        if (claimsStopped && held.isEmpty()) {
            drained.complete(true);
        }
    }

    /** Cancels the tasks, and does not wait for them. */
    void close() {
        executions.close();
        drained.complete(true);
    }
}
