package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.engine.Endings;
import dev.weft.durable.engine.RunCodec;
import dev.weft.durable.engine.Worker;
import dev.weft.durable.format.Document;
import dev.weft.durable.format.Printer;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Store;
import dev.weft.durable.store.Values;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The methods of an {@link Engine} that read runs. None of them changes anything, so give this type to code that should
 * only look. They keep to the engine's rules for threads, failures and cancellation.
 */
public abstract sealed class RunReader permits RunClient {
    interface StoreCall<T> {
        T make() throws SQLException;
    }

    final Snapshots snapshots;
    final Worker worker;
    final RunCodec codec;
    final Store store;
    private final RunReports reports;

    RunReader(Snapshots snapshots, Worker worker) {
        this.snapshots = snapshots;
        this.worker = worker;
        this.codec = worker.codec;
        this.store = worker.store;
        this.reports = new RunReports(store, codec, worker::isRegistered);
    }

    /**
     * Waits for a run to end, in whichever process. Cancelling the caller ends the wait, and leaves the run alone.
     *
     * @throws RunFailedException if it failed; or on SQLite, where no other worker could help, if it is stuck
     * @throws CancellationException if it was cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    @SuppressWarnings({"unchecked", "NullAway", "TypeParameterUnusedInFormals"})
    public <T extends @Nullable Object> T result(String id) {
        worker.startLoop();
        while (true) {
            CompletableFuture<Boolean> changed = worker.waiters.add(Columns.name(id, "id"));
            try {
                Summary run = stored(id);
                if (run.status() == Status.DONE) {
                    return (T)
                            Snapshots.<@Nullable Object>refusing("load the result", () -> codec.loadValue(run.state()));
                } else if (Endings.hasEnded(run)) {
                    throw Endings.failureOf(run);
                } else if (run.status() == Status.STUCK && worker.hasGivenUpOn(run)) {
                    throw new RunFailedException("Run " + id + " is stuck. " + run.error());
                }
                Weft.await(changed);
            } finally {
                worker.waiters.remove(id, changed);
            }
        }
    }

    /** Reads one run. If it is idle and its workflow is registered, it is loaded, so it shows as stuck if it could not resume. */
    @Suspends
    public Optional<RunInfo> find(String id) {
        return call("read " + Columns.name(id, "id"), () -> reports.find(id));
    }

    /** Every run, by id. Idle runs of registered workflows are tried, so one that could not resume shows as stuck. */
    @Suspends
    public List<RunInfo> list() {
        return list(EnumSet.allOf(RunInfo.Status.class), "", Integer.MAX_VALUE);
    }

    /** Lists up to {@code limit} runs in the order of their ids: those with one of these statuses and an id after {@code afterId}, which is empty for the first page. */
    @Suspends
    public List<RunInfo> list(Set<RunInfo.Status> statuses, String afterId, int limit) {
        Set<RunInfo.Status> wanted = Set.copyOf(statuses);
        if (limit < 0) {
            throw new IllegalArgumentException("limit must not be negative, but is " + limit);
        }
        String after = afterId.isEmpty() ? afterId : Columns.name(afterId, "afterId");
        return call("list runs", () -> reports.list(wanted, after, limit));
    }

    /**
     * A page of the runs that a query finds, in the order of their creation. It loads no run, so it is quick however many
     * there are, and shows a run as stuck only once a worker has tried it.
     */
    @Suspends
    public RunPage list(RunQuery query) {
        requireNonNull(query, "query");
        return call("list runs", () -> reports.page(query));
    }

    /** How many runs have each status, as {@link #list(RunQuery)} would show it. Every status is a key. */
    @Suspends
    public Map<RunInfo.Status, Long> counts() {
        return RunReports.total(countsByWorkflow().values());
    }

    /** For each workflow that has runs, in the order of their names, how many have each status. Every status is a key. */
    @Suspends
    public Map<String, Map<RunInfo.Status, Long>> countsByWorkflow() {
        return call("count runs", reports::counts);
    }

    /**
     * What a run has done, oldest first, as of its last checkpoint. The last 50 to 100 KB of events are kept, which is one to
     * two thousand calls. No run needs its history in order to resume.
     *
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public List<RunEvent> history(String id) {
        Summary run = stored(Columns.name(id, "id"));
        return call("read the history of " + id, () -> List.copyOf(store.history.of(id, run.created())));
    }

    /**
     * The value that a run last {@linkplain Run#publish published} under a key, or null if there is none. It needs no
     * worker, and is kept until the run is purged or restarted.
     *
     * @throws NoSuchElementException if there is no such run
     * @throws SnapshotException if this program cannot load the value
     */
    @Suspends
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> @Nullable T query(String id, String key) {
        Columns.name(id, "id");
        Columns.name(key, "key");
        Optional<byte[]> value = call("query " + id, () -> store.values.get(id, Values.Kind.PUBLISHED, key));
        if (value.isEmpty()) {
            stored(id);
            return null;
        }
        return (T) Snapshots.<@Nullable Object>refusing("load the value", () -> codec.loadValue(value.get()));
    }

    /**
     * All that a run has {@linkplain Run#publish published}, by key, as {@link Snapshots#describe} shows it. It needs none
     * of the program's classes.
     *
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public Map<String, String> published(String id) {
        stored(Columns.name(id, "id"));
        Map<String, String> described = new LinkedHashMap<>();
        call("query " + id, () -> store.values.all(id, Values.Kind.PUBLISHED))
                .forEach((key, value) -> described.put(key, describeOrExplain(value)));
        return Collections.unmodifiableMap(described);
    }

    /** The schedules, in the order of their names. */
    @Suspends
    public List<ScheduleInfo> schedules() {
        return call("read the schedules", reports::schedules);
    }

    /** The limits of the workflows that have any, in the order of their names. */
    @Suspends
    public Map<String, Limits> limits() {
        return call("read the limits", reports::limits);
    }

    /**
     * The unfinished runs that this program could not resume, or whose waiting signals it could not load, each with the
     * reason. A variable that nothing can store, in a method that a run may yet enter, is such a reason. It changes and
     * executes nothing.
     */
    @Suspends
    public List<RunInfo> check() {
        return call("check runs", reports::unloadable);
    }

    /**
     * The unfinished runs whose last checkpoint is of snapshot format 1. For those, {@link #check} cannot notice a call
     * that has moved or a local that is gone. A run leaves this list with its next checkpoint.
     */
    @Suspends
    public List<RunInfo> unchecked() {
        return call("check runs", reports::unchecked);
    }

    /**
     * A run's last checkpoint or its result, as {@link Snapshots#describe} shows it.
     *
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public String describe(String id) {
        Columns.name(id, "id");
        return snapshots.describe(
                call("read " + id, () -> store.states.current(id)).orElseThrow(() -> noSuchRun(id)));
    }

    /**
     * A run's input, and its result or its suspended stack. It needs none of the program's classes.
     *
     * @throws NoSuchElementException if there is no such run
     * @throws SnapshotException if its last checkpoint is damaged
     */
    @Suspends
    public RunInfo.Contents inspect(String id) {
        Columns.name(id, "id");
        byte[] state = call("read " + id, () -> store.states.current(id)).orElseThrow(() -> noSuchRun(id));
        Optional<byte[]> input = call("read " + id, () -> store.states.input(id));
        return RunReports.contents(
                Snapshots.refusing("describe", () -> snapshots.decode(state)),
                input.map(this::describeOrExplain).orElse(null));
    }

    /**
     * The signals that a run has been sent and has not taken, oldest first. They include those that it set aside for their
     * type, and those that were left when it ended. All are kept until the run is purged.
     *
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public List<SignalInfo> signals(String id) {
        stored(Columns.name(id, "id"));
        return call("read the signals of " + id, () -> reports.signals(id, this::describeOrExplain));
    }

    private String describeOrExplain(byte[] payload) {
        try {
            Document document = Snapshots.refusing("describe", () -> snapshots.decode(payload));
            return new Printer(document).show(document.value());
        } catch (SnapshotException damaged) {
            return String.valueOf(damaged.getMessage());
        }
    }

    @Suspends
    Summary stored(String id) {
        return call("read " + id, () -> store.runs.find(id)).orElseThrow(() -> noSuchRun(id));
    }

    static NoSuchElementException noSuchRun(String id) {
        return new NoSuchElementException("There is no run with the id " + id);
    }

    /** Shielded, since an interrupt in mid-commit would leave the caller not knowing what had happened. */
    @Suspends
    <T> T call(String action, StoreCall<T> call) {
        worker.requireOpen();
        checkCancellation();
        try {
            return Weft.shield(() -> Weft.blocking(() -> now(action, call)));
        } catch (DatabaseException failure) {
            worker.requireOpen(); // If it was closed meanwhile, that is the cause, whatever the driver says.
            throw failure;
        }
    }

    @Suspends
    static void checkCancellation() {
        Weft.await(CompletableFuture.completedFuture(true));
    }

    static <T> T now(String action, StoreCall<T> call) {
        try {
            return call.make();
        } catch (SQLException e) {
            throw new DatabaseException(action, e);
        }
    }
}
