package dev.weft.durable.engine;

import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Lease;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the run that kills its workers, without blaming the runs that die beside it.
 *
 * <p>A run is a suspect once two workers have died while they held it at the same checkpoint, so a single kill costs
 * nothing. A worker that claims suspects takes no more runs, lets its others go at their next checkpoints, and executes
 * the suspects one at a time, each as far as its next checkpoint. Only a death during such a trial counts as a crash.
 *
 * <p>A step that takes hours must not hold up a worker for hours. So isolation ends after one lease, and the remaining
 * suspects then run with the rest, uncounted. That time doubles with each death, until it is long enough for any culprit.
 *
 * <p>The worker's lock guards everything here but {@link #isActive}.
 */
final class Isolation {
    /** A run fails when this many workers have died while executing it alone. */
    static final int CRASH_LIMIT = 3;

    private static final int LAPSES_TO_SUSPECT = 2;
    private static final int MAX_DOUBLINGS = 16;

    /** A run's last trial waits until the worker has lived this long, so that it is not blamed for a loop of restarts. */
    private static final long SETTLE_MILLIS = 2_000;

    /** The likeliest culprit is first, and then whichever has gone longest without a trial. */
    private static final Comparator<Claim> ORDER =
            Comparator.<Claim>comparingInt(claim -> -claim.deaths().crashes()).thenComparingLong(Claim::updated);

    private final Leases leases;
    private final long leaseMillis;
    private final LongSupplier clock;
    private final Consumer<Claim> execute;
    private final List<Claim> suspects = new ArrayList<>();
    private final long settledAt;
    private @Nullable Lease onTrial;
    private long endsAt;
    private volatile boolean active;

    /** The clock gives milliseconds, and never goes back. */
    Isolation(Leases leases, long leaseMillis, LongSupplier clock, Consumer<Claim> execute) {
        this.leases = leases;
        this.leaseMillis = leaseMillis;
        this.clock = clock;
        this.execute = execute;
        this.settledAt = clock.getAsLong() + SETTLE_MILLIS;
    }

    /** Executes a claimed run at once, unless it is a suspect. One that is at the limit is executed only to be failed. */
    void admit(Claim claim) {
        if (claim.deaths().lapses() < LAPSES_TO_SUSPECT || claim.deaths().crashes() >= CRASH_LIMIT) {
            execute.accept(claim);
        } else {
            suspects.add(claim);
            suspects.sort(ORDER);
        }
    }

    /** Whether the worker must take no more runs, and let those that it has go at their next checkpoints. */
    boolean isActive() {
        return active;
    }

    /** The suspects that are waiting for a trial. */
    List<Claim> waiting() {
        return List.copyOf(suspects);
    }

    /**
     * Starts the next trial if the worker is executing nothing. Call it again when a run ends.
     *
     * @param held the worker's leases, those of the waiting suspects among them
     * @return the milliseconds after which to call it again in any case
     */
    long advance(Set<Lease> held) throws SQLException {
        suspects.removeIf(suspect -> !held.contains(suspect.lease()));
        if (onTrial != null && !held.contains(onTrial)) {
            onTrial = null;
        }
        if (onTrial == null && suspects.isEmpty()) {
            active = false;
            return Long.MAX_VALUE;
        }
        long now = clock.getAsLong();
        if (onTrial == null && suspects.get(0).deaths().crashes() == CRASH_LIMIT - 1 && now < settledAt) {
            active = false;
            return settledAt - now;
        }
        if (!active) {
            int doublings = suspects.get(0).deaths().lapses() - LAPSES_TO_SUSPECT;
            endsAt = now + (leaseMillis << Math.min(doublings, MAX_DOUBLINGS));
            active = true;
        }
        if (now >= endsAt) {
            end();
            return Long.MAX_VALUE;
        }
        if (onTrial == null && held.size() == suspects.size()) {
            // If its lease has ended, the worker finds that within a second, and calls again.
            Claim next = suspects.get(0);
            if (leases.markAlone(next.lease(), true)) {
                suspects.remove(0);
                onTrial = next.lease();
                execute.accept(next);
            }
        }
        return endsAt - now;
    }

    private void end() throws SQLException {
        if (onTrial != null) {
            leases.markAlone(onTrial, false);
            onTrial = null;
        }
        active = false;
        suspects.forEach(execute);
        suspects.clear();
    }
}
