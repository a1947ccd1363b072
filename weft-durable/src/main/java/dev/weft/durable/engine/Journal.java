package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Effects;
import dev.weft.durable.store.History;
import dev.weft.durable.store.Leases.Exit;
import dev.weft.durable.store.Rows.Change;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Rows.Progress;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import dev.weft.durable.store.States;
import dev.weft.durable.store.States.Chain;
import dev.weft.durable.store.States.Plan;
import dev.weft.durable.store.Store;
import dev.weft.durable.store.Values;
import dev.weft.durable.store.Values.Value;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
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

    interface Call<T> {
        T make() throws SQLException;
    }

    private final Worker worker;
    private final Store store;
    private final Claim claim;
    private final long claimedAt;
    private volatile Unwritten unwritten = new Unwritten();
    private Counters counters;
    private int historyLength;
    private String place;
    private long sequence;
    private long writes;
    private long cancelsSeen;

    /** The state that is known to be committed, which a delta may be made from. */
    private Chain stored;

    /** What will be stored if the write in progress is accepted. */
    private Chain writing;

    /** Whether the run is done or cancelled, and so will never be due again. */
    boolean ended;

    /** Set when the worker finds that the run was terminated or taken over. */
    volatile boolean revoked;

    /** Whether the current step may have values in the database. */
    volatile boolean hasStepValues;

    /** Whether the last checkpoint is at a step that has since thrown. */
    boolean stepThrew;

    /** How often the current step has failed. */
    int attempts;

    Journal(Worker worker, Claim claim) {
        this.worker = worker;
        this.store = worker.store;
        this.claim = claim;
        this.claimedAt = worker.millis();
        this.counters = claim.counters();
        this.historyLength = counters.historyLength();
        this.place = claim.progress().place();
        this.sequence = claim.progress().sequence();
        this.attempts = claim.progress().attempts();
        this.cancelsSeen = claim.progress().cancelsSeen();
        this.stored = new Chain(claim.state(), 0, 0);
        this.writing = stored;
    }

    /** The state that the run was claimed in. */
    @Suspends
    byte[] load() {
        if (claim.state().length == 0) {
            stored = persist(() -> store.states.load(claim.lease()));
        }
        return stored.state();
    }

    /** Notes that the run has come to a new operation. */
    void begin(String where) {
        place = where;
        sequence++;
        attempts = 0;
        leaveStep();
    }

    private void leaveStep() {
        unwritten.dropsStepValues |= hasStepValues;
        hasStepValues = false;
    }

    String place() {
        return place;
    }

    String key() {
        return claim.nonce() + "-" + sequence;
    }

    /** An estimate of the database's clock. */
    long now() {
        return claim.now() + worker.millis() - claimedAt;
    }

    Counters counters() {
        return counters;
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
        return accept(persist(() -> store.leases.counters(claim.lease())));
    }

    /** Adds an event at the current call to the next write. */
    void record(Kind kind, String detail) {
        record(kind, 0, now(), detail);
    }

    /** Adds an event that took from {@code since} until now. */
    void record(Kind kind, int attempt, long since, String detail) {
        long now = now();
        unwritten.events.add(new RunEvent(
                Instant.ofEpochMilli(now),
                kind,
                place,
                attempt,
                Duration.ofMillis(Math.max(0, now - since)),
                detail.isEmpty() ? detail : History.shorten(Columns.text(detail))));
    }

    /** Adds a value to the next checkpoint. */
    void put(Value value) {
        unwritten.put(value);
    }

    /** Commits a value at once, or throws. Any thread may call it. */
    boolean putNow(Value value) throws SQLException {
        unwritten.forget(value);
        return store.values.put(claim.lease(), value);
    }

    void spawn(List<NewRun> children) {
        unwritten.children = children;
    }

    void consume(Signal signal) {
        unwritten.consumed = signal.sequence();
    }

    /** The signal that the run has taken since its last checkpoint. */
    @Nullable
    Long consumed() {
        return unwritten.consumed;
    }

    /** Commits a checkpoint, and keeps the run. */
    @Suspends
    boolean commit(byte @Nullable [] state) {
        return write(change(++writes, Status.RUNNING, state, Wake.NONE, null));
    }

    /** Commits a checkpoint at a call that is not in flight, and keeps the run. */
    @Suspends
    boolean commitIdle(byte @Nullable [] state) {
        return write(change(++writes, Status.RUNNING, state, Wake.NOW, null));
    }

    /** Commits a checkpoint, and lets the run go until something wakes it. */
    @Suspends
    void park(byte @Nullable [] state, Wake wake, @Nullable String error) {
        write(change(++writes, Status.WAITING, state, wake, error));
    }

    /** Lets the run go to the next worker, from the state that is stored. */
    @Suspends
    void handBack() {
        write(change(++writes, Status.READY, null, Wake.NONE, null));
    }

    /** Commits the run's last checkpoint, as done or cancelled. */
    @Suspends
    void end(Status status, byte @Nullable [] result, @Nullable String error) {
        place = "";
        leaveStep();
        record(status == Status.DONE ? Kind.DONE : Kind.CANCELLED, 0, claim.created(), ErrorText.headline(error));
        ended = write(change(++writes, status, result, Wake.NONE, error));
        tellParent();
    }

    /** Fails the run, and leaves its last checkpoint as it is. What it has published since is kept. */
    @Suspends
    void fail(String error) {
        for (Value value : unwritten.values()) {
            if (value.kind() == Values.Kind.PUBLISHED) {
                persist(() -> putNow(value));
            }
        }
        record(Kind.FAILED, 0, claim.created(), ErrorText.headline(error));
        abandon(Status.FAILED, 0, error);
        tellParent();
    }

    private void tellParent() {
        if (claim.isChild()) {
            worker.expectNotices();
        }
    }

    /** Lets the run go, and leaves its last checkpoint as it is. */
    @Suspends
    void abandon(Status status, long delayMillis, @Nullable String error) {
        Exit exit = new Exit(
                status, delayMillis, error, History.encode(unwritten.events), stepThrew && status == Status.FAILED);
        if (persist(() -> store.leases.abandon(claim.lease(), exit))) {
            announce();
        }
    }

    /**
     * Runs the user's SQL, which gives the state to commit with it. It is not tried again; if it throws, call {@link
     * #commitBeforeTransaction} next.
     */
    boolean transact(Database.Work<byte[]> work) throws SQLException {
        writes += 2; // The number in between is kept for commitBeforeTransaction.
        Unwritten before = unwritten.copy();
        Optional<Counters> written;
        try {
            written = store.database.transact(
                    claim.lease(), connection -> change(writes, Status.RUNNING, work.run(connection), Wake.NONE, null));
        } catch (SQLException | RuntimeException | Error rolledBack) {
            unwritten = before;
            throw rolledBack;
        }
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

    private Change change(long number, Status status, byte @Nullable [] state, Wake wake, @Nullable String error) {
        Plan plan = state == null ? null : status == Status.DONE ? stored.inRow(state) : stored.plan(state);
        writing = plan == null ? stored : plan.after();
        Unwritten news = unwritten;
        Effects effects = new Effects(
                news.children,
                news.dropsStepValues,
                news.values(),
                plan == null ? States.Write.NONE : plan.write(),
                History.isFull(historyLength),
                claim.isChild() && (status == Status.DONE || status == Status.CANCELLED));
        return new Change(
                claim.lease(),
                number,
                status,
                plan == null ? null : plan.inline(),
                new Progress(place, sequence, attempts, cancelsSeen),
                wake,
                news.consumed,
                error,
                History.encode(news.events),
                effects);
    }

    @Suspends
    private boolean write(Change change) {
        Optional<Counters> written = persist(() -> store.database.checkpoint(change));
        return afterWrite(written);
    }

    private boolean afterWrite(Optional<Counters> written) {
        stepThrew = false;
        if (written.isPresent()) {
            stored = writing;
            // The length was read before any page was turned.
            historyLength = History.isFull(historyLength) ? 0 : written.get().historyLength();
            announce();
        }
        unwritten = new Unwritten();
        return accept(written);
    }

    private void announce() {
        for (RunEvent event : unwritten.events) {
            worker.listeners.tell(claim.lease().id(), claim.workflow(), event);
        }
    }

    private boolean accept(Optional<Counters> read) {
        counters = read.orElse(counters);
        return read.isPresent();
    }

    /** Makes a call to the store, until it succeeds. Any of the run's tasks may use this. */
    @Suspends
    <T> T persist(Call<T> call) {
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(2 * pause, MAX_PAUSE_MILLIS)) {
            try {
                return call.make();
            } catch (SQLException failure) {
                worker.log.report("Run " + claim.lease().id() + " is waiting for the database", failure);
                Weft.sleep(Duration.ofMillis(pause));
            }
        }
    }
}
