package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.durable.engine.Cron;
import dev.weft.durable.engine.Worker;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Quotas.Quota;
import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Schedules.Schedule;
import dev.weft.durable.store.Signals.Delivery;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The methods of an {@link Engine} that start and steer runs. None of them needs a workflow's code, so give this type to
 * code that should not register workflows or close the engine. They keep to the engine's rules for threads, failures and
 * cancellation.
 */
public abstract sealed class RunClient extends RunReader permits Engine {
    /** It leaves room in an id for the time of a tick. */
    private static final int MAX_SCHEDULE_NAME = 200;

    RunClient(Snapshots snapshots, Worker worker) {
        super(snapshots, worker);
    }

    /**
     * Starts a run, which any engine that registers the workflow may execute.
     *
     * @return false if there is already a run with this id, which is left as it is
     * @throws IllegalArgumentException if that run is of another workflow
     * @throws SnapshotException if the input cannot be stored
     */
    @Suspends
    public boolean start(String workflow, String id, @Nullable Object input) {
        return start(workflow, id, input, Duration.ZERO);
    }

    /**
     * Stores a run that begins after a delay, by the database's clock. Until then it is waiting, and signals are kept for
     * it. A cancellation ends the delay, and is thrown by the run's first call.
     *
     * @return false if there is already a run with this id, which is left as it is
     * @throws IllegalArgumentException if that run is of another workflow
     * @throws SnapshotException if the input cannot be stored
     */
    @Suspends
    public boolean start(String workflow, String id, @Nullable Object input, Duration delay) {
        NewRun run = newRun(workflow, id, input, delay);
        return write(
                "start " + id,
                () -> store.runs.start(run)
                        || taken(run, store.runs.find(id).map(Summary::workflow).orElse(workflow)));
    }

    /**
     * Starts a run inside the caller's transaction, so that it exists if and only if that commits. The connection must be
     * to the engine's database and schema. This is a JDBC call like the caller's others: it blocks, and it neither
     * commits nor closes the connection.
     *
     * @return false if there is already a run with this id, which is left as it is
     * @throws IllegalArgumentException if that run is of another workflow
     * @throws SnapshotException if the input cannot be stored
     */
    public boolean start(Connection connection, String workflow, String id, @Nullable Object input) {
        return start(connection, workflow, id, input, Duration.ZERO);
    }

    /**
     * Stores a run that begins after a delay, inside the caller's transaction on the engine's database. The delay counts
     * from this call. It blocks, and it neither commits nor closes the connection.
     *
     * @return false if there is already a run with this id, which is left as it is
     * @throws IllegalArgumentException if that run is of another workflow
     * @throws SnapshotException if the input cannot be stored
     */
    public boolean start(Connection connection, String workflow, String id, @Nullable Object input, Duration delay) {
        requireNonNull(connection, "connection");
        NewRun run = newRun(workflow, id, input, delay);
        Optional<String> existing = inCallersTransaction("start " + id, () -> store.runs.start(connection, run));
        return existing.isEmpty() || taken(run, existing.get());
    }

    private NewRun newRun(String workflow, String id, @Nullable Object input, Duration delay) {
        return new NewRun(
                Columns.name(id, "id"),
                Columns.name(workflow, "workflow"),
                save(input),
                Columns.millis(delay, "delay"));
    }

    private byte[] save(@Nullable Object input) {
        return Snapshots.refusing("save the input", () -> codec.saveInput(input));
    }

    private static boolean taken(NewRun run, String existingWorkflow) {
        if (!existingWorkflow.equals(run.workflow())) {
            throw new IllegalArgumentException(
                    "The id " + run.id() + " belongs to a run of \"" + existingWorkflow + "\"");
        }
        return false;
    }

    /**
     * Stores a signal for {@link Run#awaitSignal}, whether or not the run is waiting for it yet.
     *
     * @return false if the run is done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean signal(String id, String name, Object payload) {
        return send(id, name, payload, null);
    }

    /**
     * Stores a signal for {@link Run#awaitSignal}, unless the run has had one with this key. A sender that does not know
     * whether its signal arrived can therefore send it again.
     *
     * @return false if the key is new, and the run is done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean signal(String id, String name, Object payload, String key) {
        return send(id, name, payload, Columns.name(key, "key"));
    }

    /**
     * Stores a signal inside the caller's transaction on the engine's database, so that it is sent if and only if that
     * commits. The run goes on meanwhile. This blocks, and it neither commits nor closes the connection.
     *
     * @return false if the run is done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     * @throws IllegalArgumentException if the connection is in auto-commit mode
     */
    public boolean signal(Connection connection, String id, String name, Object payload) {
        return send(connection, id, name, payload, null);
    }

    /**
     * Stores a signal inside the caller's transaction on the engine's database, unless the run has had one with this key.
     * This blocks, and it neither commits nor closes the connection.
     *
     * @return false if the key is new, and the run is done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     * @throws IllegalArgumentException if the connection is in auto-commit mode
     */
    public boolean signal(Connection connection, String id, String name, Object payload, String key) {
        return send(connection, id, name, payload, Columns.name(key, "key"));
    }

    @Suspends
    private boolean send(String id, String name, Object payload, @Nullable String key) {
        byte[] bytes = saveSignal(id, name, payload);
        return write("signal " + id, () -> isDelivered(id, store.signals.send(id, name, bytes, key)));
    }

    private boolean send(Connection connection, String id, String name, Object payload, @Nullable String key) {
        requireNonNull(connection, "connection");
        byte[] bytes = saveSignal(id, name, payload);
        return isDelivered(
                id, inCallersTransaction("signal " + id, () -> store.signals.send(connection, id, name, bytes, key)));
    }

    private byte[] saveSignal(String id, String name, Object payload) {
        Columns.name(id, "id");
        Columns.name(name, "name");
        requireNonNull(payload, "payload");
        return Snapshots.refusing("save the signal", () -> codec.saveSignal(payload));
    }

    private static boolean isDelivered(String id, Delivery delivery) {
        if (delivery == Delivery.NO_SUCH_RUN) {
            throw noSuchRun(id);
        }
        return delivery != Delivery.RUN_HAS_ENDED;
    }

    /**
     * Asks a run to stop: it throws {@link dev.weft.Cancelled} once, as {@link Run} describes, so its {@code catch} and
     * {@code finally} blocks run. A step in flight is left to finish, so use {@link #terminate} on one that hangs.
     * Its children are cancelled too, but not those that it spawns once it has been told. Asking again changes nothing.
     *
     * @return false if it has ended
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean cancel(String id) {
        return write(
                "cancel " + Columns.name(id, "id"),
                () -> store.interventions.cancel(id) ? tellRelatives() : absent(id));
    }

    /**
     * Ends a run at once, whether it is waiting, executing, stuck or failed. None of its code runs again, not even its
     * {@code catch} and {@code finally} blocks, and it commits nothing more. A step in flight is cancelled and not waited
     * for, so it may still have its effect. The last checkpoint is kept for {@link #describe}. Its children are terminated too.
     *
     * @param reason kept as the run's {@linkplain RunInfo#error error}
     * @return false if it was already done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean terminate(String id, String reason) {
        String text = Columns.text(requireNonNull(reason, "reason"));
        return write(
                "terminate " + Columns.name(id, "id"),
                () -> store.interventions.terminate(id, text) ? tellRelatives() : absent(id));
    }

    /**
     * Resumes a failed or stuck run from its last checkpoint, which is at the call that failed if one did. A step there
     * keeps its key, and gets all its attempts again. A run that was cancelled stays cancelled.
     *
     * @return false if it is neither
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean retry(String id) {
        return write("retry " + Columns.name(id, "id"), () -> store.interventions.retry(id) || absent(id));
    }

    /**
     * Starts a run that has ended again, from the input that it was first given. Its steps get new keys, and its children
     * new ids. Its result, its signals and what it has published are deleted; its history and its old children stay.
     *
     * @return false if it has not ended
     * @throws NoSuchElementException if there is no such run
     * @throws IllegalStateException if the run was begun by release 0.1.0, which did not keep inputs
     */
    @Suspends
    public boolean restart(String id) {
        return write("restart " + Columns.name(id, "id"), () -> switch (store.interventions.restart(id)) {
            case RESTARTED -> true;
            case NOT_ENDED -> absent(id);
            case NO_INPUT ->
                throw new IllegalStateException("Run " + id + " was begun by a release of Weft that did not keep its"
                        + " input. Purge it, and start it again");
        });
    }

    /**
     * Deletes a run that has ended or is stuck, which frees its id. Its descendants that are done, cancelled or terminated
     * go with it.
     *
     * @return false if there is no such run; or if it is a child, which is kept for as long as its parent is
     */
    @Suspends
    public boolean purge(String id) {
        boolean purged = write("purge " + Columns.name(id, "id"), () -> store.purges.purge(id));
        worker.waiters.wake(id);
        return purged;
    }

    /**
     * Deletes the runs that were done, cancelled or terminated at least this long ago, and counts them. Failed ones stay, and
     * so do the children of any run that stays.
     */
    @Suspends
    public long purge(Duration age) {
        long millis = Columns.age(age, "age");
        return call("purge runs", () -> store.purges.purge(millis));
    }

    /**
     * Starts a run of a workflow at each tick of a cron expression, with the {@linkplain ScheduleInfo.Options#DEFAULT
     * default options}. Each tick gets one run, however many workers there are, whose id is the name, {@code @} and the
     * tick's time in UTC. Calling this again replaces the schedule, and loses no tick if the expression and zone are the same.
     *
     * @param cron five fields, as on Unix, or six with seconds first. If it names its hours, a time that a change of clock
     *     repeats ticks once, and one that is skipped ticks at the change
     * @throws IllegalArgumentException if the expression is malformed, or never ticks
     * @throws SnapshotException if the input cannot be stored
     */
    @Suspends
    public void schedule(String name, String cron, ZoneId zone, String workflow, @Nullable Object input) {
        schedule(name, cron, zone, workflow, input, ScheduleInfo.Options.DEFAULT);
    }

    /**
     * Creates or replaces a {@linkplain #schedule(String, String, ZoneId, String, Object) schedule}, with options that say
     * what becomes of ticks that are missed, or that come while the last run is unfinished.
     *
     * @throws IllegalArgumentException if the expression is malformed, or never ticks
     * @throws SnapshotException if the input cannot be stored
     */
    @Suspends
    public void schedule(
            String name,
            String cron,
            ZoneId zone,
            String workflow,
            @Nullable Object input,
            ScheduleInfo.Options options) {
        if (Columns.name(name, "name").length() > MAX_SCHEDULE_NAME) {
            throw new IllegalArgumentException(
                    "name must have at most " + MAX_SCHEDULE_NAME + " characters, but has " + name.length());
        }
        Columns.name(workflow, "workflow");
        Cron ticks = new Cron(Columns.name(cron, "cron"), requireNonNull(zone, "zone"));
        long catchUp = Columns.millis(requireNonNull(options, "options").catchUp(), "catchUp");
        byte[] bytes = save(input);
        write("schedule " + name, () -> {
            long first =
                    ticks.after(Instant.ofEpochMilli(store.database.time())).toEpochMilli();
            store.schedules.put(
                    new Schedule(name, cron, zone.getId(), workflow, catchUp, options.skipsOverlap(), first, null),
                    bytes);
            worker.expectSchedules();
            return true;
        });
    }

    /** Removes a schedule, and leaves the runs that it has started. Returns false if there is none of this name. */
    @Suspends
    public boolean unschedule(String name) {
        return call("unschedule " + Columns.name(name, "name"), () -> store.schedules.remove(name));
    }

    /**
     * Sets a workflow's limits. They are stored, and hold across all workers from their next claim until they are set
     * again; {@link Limits#NONE} removes them. Runs that must wait for them are ready, or in time overdue.
     */
    @Suspends
    public void limit(String workflow, Limits limits) {
        Quota quota = requireNonNull(limits, "limits").equals(Limits.NONE)
                ? null
                : new Quota(limits.concurrency(), limits.starts(), Columns.millis(limits.period(), "period"));
        write("limit " + Columns.name(workflow, "workflow"), () -> {
            store.quotas.set(workflow, quota);
            return true;
        });
    }

    /** Passes a change on to the run's relatives now. A worker does it for any whose rows are locked. */
    private boolean tellRelatives() throws SQLException {
        if (store.interventions.deliverNotices().blocked()) {
            worker.expectNotices();
        }
        return true;
    }

    private boolean absent(String id) throws SQLException {
        if (store.runs.find(id).isEmpty()) {
            throw noSuchRun(id);
        }
        return false;
    }

    @Suspends
    private boolean write(String action, StoreCall<Boolean> call) {
        return call(action, () -> {
            boolean changed = call.make();
            worker.announceWork();
            return changed;
        });
    }

    private <T> T inCallersTransaction(String action, StoreCall<T> call) {
        worker.requireOpen();
        T outcome = now(action, call);
        worker.expectCommit();
        return outcome;
    }
}
