package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Leases;
import dev.weft.durable.store.Rows.Backlog;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import dev.weft.durable.store.Signals;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes one claimed run's row, and keeps what the next checkpoint is to add to it. While the database fails, each method waits and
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
    private final Signals signals;
    private final ThrottledLog log;
    private final Claim claim;
    private Counters counters;
    private String place;
    private long sequence;
    private long writes;
    private long cancelsSeen;
    private @Nullable Long consumed;

    /** Whether the run is done or cancelled, and so will never be due again. */
    boolean ended;

    /** Set when the worker finds that the run was terminated or taken over. */
    volatile boolean revoked;

    /** Whether the last checkpoint is at a step that has since thrown. */
    boolean stepThrew;

    /** How often the current step has failed. */
    int attempts;

    Journal(Database database, Leases leases, Signals signals, ThrottledLog log, Claim claim) {
        this.database = database;
        this.leases = leases;
        this.signals = signals;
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

    /** Whether there is a cancellation to deliver, as of the last look at the row. */
    boolean isCancelling() {
        return counters.cancels() > cancelsSeen;
    }

    /** Notes that the cancellation is delivered. The next checkpoint records that. */
    void takeCancellation() {
        cancelsSeen = counters.cancels();
    }

    boolean wasCancelled() {
        return cancelsSeen > 0;
    }

    @Suspends
    boolean refresh() {
        return accept(persist(() -> leases.counters(claim.lease())));
    }

    @Suspends
    Optional<Signal> oldestSignal(Request.Await await, @Nullable Long before) {
        return persist(() ->
                signals.oldest(claim.lease().id(), await.name(), await.type().getName(), before, consumed));
    }

    @Suspends
    void setAside(Signal signal, Request.Await await) {
        persist(() -> signals.setAside(signal, await.type().getName()));
    }

    /** How many signals the run has been sent and has not taken, as of its last checkpoint. */
    @Suspends
    long signalsLeft() {
        String id = claim.lease().id();
        Backlog backlog = counters.signals() == 0
                ? null
                : persist(() -> signals.backlogs(List.of(id))).get(id);
        return backlog == null ? 0 : backlog.signals();
    }

    void consume(Signal signal) {
        consumed = signal.sequence();
    }

    /** Commits a checkpoint, and keeps the run. */
    @Suspends
    boolean commit(byte @Nullable [] state) {
        return write(change(Status.RUNNING, state, Wake.NONE, null));
    }

    /** Commits a checkpoint at a call that is not in flight, and keeps the run. */
    @Suspends
    boolean commitIdle(byte @Nullable [] state) {
        return write(change(Status.RUNNING, state, Wake.NOW, null));
    }

    /** Commits a checkpoint, and lets the run go until the deadline, the end of the delay, or a signal. */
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

    /** Fails the run, and leaves its last checkpoint as it is. */
    @Suspends
    void fail(String error) {
        persist(() -> stepThrew
                ? leases.failAfterStep(claim.lease(), error)
                : leases.abandon(claim.lease(), Status.FAILED, 0, error));
    }

    /** Lets the run go, and leaves its last checkpoint as it is. */
    @Suspends
    void abandon(Status status, long delayMillis, String error) {
        persist(() -> leases.abandon(claim.lease(), status, delayMillis, error));
    }

    /**
     * Runs the user's SQL, which gives the state to commit with it. It is not tried again; if it throws, call {@link
     * #commitBeforeTransaction} next.
     */
    boolean transact(Database.Work<byte[]> work) throws SQLException {
        writes += 2; // The number in between is kept for commitBeforeTransaction.
        Optional<Counters> written = database.transact(
                claim.lease(), connection -> change(writes, Status.RUNNING, work.run(connection), Wake.NONE, null));
        return afterWrite(written);
    }

    /**
     * Commits the state from before a transaction that failed. The write has a lower number than the transaction's, so it
     * is refused if that has committed after all, as it may have when the connection was lost.
     */
    @Suspends
    boolean commitBeforeTransaction(byte @Nullable [] state) {
        return write(change(writes - 1, Status.RUNNING, state, Wake.NONE, null));
    }

    private Change change(Status status, byte @Nullable [] state, Wake wake, @Nullable String error) {
        return change(++writes, status, state, wake, error);
    }

    private Change change(long number, Status status, byte @Nullable [] state, Wake wake, @Nullable String error) {
        Progress progress = new Progress(place, sequence, attempts, cancelsSeen);
        return new Change(claim.lease(), number, status, state, progress, wake, consumed, error);
    }

    @Suspends
    private boolean write(Change change) {
        Optional<Counters> written = persist(() -> database.checkpoint(change));
        return afterWrite(written);
    }

    private boolean afterWrite(Optional<Counters> written) {
        consumed = null;
        stepThrew = false;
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
