package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One claimed run's row, and what the next checkpoint is to add to it. While the database fails, each method waits and
 * tries again, so the outcome of a step is not thrown away; cancellation ends that wait. Those that return a boolean say
 * whether the run is still this worker's to go on with.
 */
final class Journal {
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long MAX_PAUSE_MILLIS = 2_000;

    private interface Call<T> {
        T make() throws SQLException;
    }

    private final Database database;
    private final Leases leases;
    private final ThrottledLog log;
    private final Claim claim;
    private Counters counters;
    private String place;
    private long sequence;
    private long cancelsSeen;
    private @Nullable Long consumed;

    /** Whether the run is done or cancelled, and so will never be due again. */
    boolean ended;

    /** How often the current step has failed. */
    int attempts;

    Journal(Database database, Leases leases, ThrottledLog log, Claim claim) {
        this.database = database;
        this.leases = leases;
        this.log = log;
        this.claim = claim;
        this.counters = claim.counters();
        this.place = claim.progress().place();
        this.sequence = claim.progress().sequence();
        this.attempts = claim.progress().attempts();
        this.cancelsSeen = claim.progress().cancelsSeen();
    }

    /** Notes that the run has come to a new operation. */
    void begin(String where) {
        place = where;
        sequence++;
        attempts = 0;
    }

    String key() {
        return claim.nonce() + "-" + sequence;
    }

    /** Whether there is a cancellation to deliver, as of the last look at the row. It then counts as delivered. */
    boolean takeCancellation() {
        boolean pending = counters.cancels() > cancelsSeen;
        cancelsSeen = counters.cancels();
        return pending;
    }

    boolean wasCancelled() {
        return cancelsSeen > 0;
    }

    @Suspends
    boolean refresh() {
        return accept(persist(() -> leases.counters(claim.lease())));
    }

    @Suspends
    Optional<Signal> oldestSignal(String name, @Nullable Long before) {
        return persist(() -> leases.oldestSignal(claim.lease().id(), name, before, consumed));
    }

    void consume(Signal signal) {
        consumed = signal.sequence();
    }

    /** Commits a checkpoint, and keeps the run. */
    @Suspends
    boolean commit(byte @Nullable [] state) {
        return write(change(Status.RUNNING, state, Wake.NONE, null));
    }

    /** Commits a checkpoint, and lets the run go until one of these comes. */
    @Suspends
    void park(
            byte @Nullable [] state,
            @Nullable Long deadline,
            @Nullable Long delay,
            @Nullable String signal,
            @Nullable String error) {
        write(change(Status.WAITING, state, new Wake(deadline, delay, signal, counters.signals()), error));
    }

    /** Commits a checkpoint, and lets the run go for good, or to the next worker. */
    @Suspends
    void leave(Status status, byte @Nullable [] state, @Nullable String error) {
        place = status == Status.READY ? place : "";
        ended = write(change(status, state, Wake.NONE, error)) && status != Status.READY;
    }

    /** Lets the run go, and leaves its last checkpoint as it is. */
    @Suspends
    void abandon(Status status, long delayMillis, String error) {
        persist(() -> leases.abandon(claim.lease(), status, delayMillis, error));
    }

    /** Runs the user's SQL, which gives the state to commit with it. It is not tried again. */
    boolean transact(Database.Work<byte[]> work) throws SQLException {
        Optional<Counters> written = database.transact(
                claim.lease(), connection -> change(Status.RUNNING, work.run(connection), Wake.NONE, null));
        consumed = null;
        return accept(written);
    }

    private Change change(Status status, byte @Nullable [] state, Wake wake, @Nullable String error) {
        Progress progress = new Progress(place, sequence, attempts, cancelsSeen);
        return new Change(claim.lease(), status, state, progress, wake, consumed, error);
    }

    @Suspends
    private boolean write(Change change) {
        Optional<Counters> written = persist(() -> database.checkpoint(change));
        consumed = null;
        return accept(written);
    }

    private boolean accept(Optional<Counters> read) {
        counters = read.orElse(counters);
        return read.isPresent();
    }

    @Suspends
    private <T> T persist(Call<T> call) {
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
            try {
                return call.make();
            } catch (SQLException failure) {
                log.report("Run " + claim.lease().id() + " is waiting for the database", failure);
                Weft.sleep(Duration.ofMillis(pause));
            }
        }
    }
}
