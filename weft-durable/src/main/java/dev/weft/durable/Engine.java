package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.engine.Columns;
import dev.weft.durable.engine.Registration;
import dev.weft.durable.engine.RunCodec;
import dev.weft.durable.engine.Worker;
import dev.weft.durable.store.Database;
import dev.weft.durable.store.Postgres;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.durable.store.Signals;
import dev.weft.durable.store.Sqlite;
import dev.weft.internal.env.Environment;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs workflows, and keeps each run's suspended stack in a database, so that it goes on after a crash or a deploy. An
 * engine that registers no workflow is a client: it can do everything else.
 *
 * <pre>{@code
 * @Durable("expense")
 * @Suspends
 * static String expense(Run run, int amount) {
 *     String approver = run.awaitSignal("approved", String.class);
 *     return run.step("pay", key -> "paid " + amount + ", approved by " + approver);
 * }
 *
 * @Suspends
 * static String approve(Engine engine) {
 *     engine.register("expense", (Run run, Integer amount) -> expense(run, amount));
 *     engine.start("expense", "e-17", 120);
 *     engine.signal("e-17", "approved", "Ada");
 *     return engine.result("e-17");
 * }
 * }</pre>
 *
 * <p>Any coroutine or {@link dev.weft.Blocking} thread may call it. Each method returns once its effect is on disk, and
 * throws {@link DatabaseException} if the database fails. A caller that is already cancelled gets {@link
 * dev.weft.Cancelled}, and changes nothing. Once a call has begun it finishes and returns its outcome, whether or not its
 * caller is cancelled; only {@link #result} and {@link #drain} stop waiting. An engine that is opened in a simulation follows its
 * clock.
 *
 * <p>Tables from an earlier release are upgraded when an engine first registers a workflow or writes. Reading leaves them
 * as they are.
 */
public final class Engine implements AutoCloseable {
    /** A reference to a {@link Durable} method, or a lambda that does nothing but call one. */
    @FunctionalInterface
    public interface Workflow<I extends @Nullable Object, O extends @Nullable Object> {
        @Suspends
        O run(Run run, I input) throws Exception;
    }

    /** A {@link Workflow} with no result. */
    @FunctionalInterface
    public interface VoidWorkflow<I extends @Nullable Object> {
        @Suspends
        void run(Run run, I input) throws Exception;
    }

    /**
     * How much an engine takes on.
     *
     * @param concurrency how many runs it executes at once; waiting ones do not count
     * @param lease on PostgreSQL, how long a worker may be silent before its runs are taken over, and how long a
     *     transaction may idle. On either database, also how long a worker first holds other runs back, to execute
     *     alone one that may have killed earlier workers
     */
    public record Options(int concurrency, Duration lease) {
        /** 64 runs at once, and leases of 30 seconds. */
        public static final Options DEFAULT = new Options(64, Duration.ofSeconds(30));

        public Options {
            if (concurrency < 1) {
                throw new IllegalArgumentException("concurrency must be at least 1, but is " + concurrency);
            }
            if (lease.compareTo(Duration.ofMillis(200)) < 0 || lease.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException("lease must be from 200 ms to a day, but is " + lease);
            }
        }
    }

    private interface Call<T> {
        T make() throws SQLException;
    }

    private final Snapshots snapshots;
    private final RunCodec codec;
    private final Runs runs;
    private final Signals signals;
    private final Worker worker;
    private final RunReports reports;

    private Engine(Database database, Snapshots snapshots, Options options) {
        this.snapshots = snapshots;
        this.codec = new RunCodec(snapshots.rules, Run::new);
        this.runs = new Runs(database);
        this.signals = new Signals(database);
        this.worker = new Worker(database, codec, options.concurrency(), options.lease());
        this.reports = new RunReports(runs, signals, codec, worker::isRegistered);
    }

    /** Opens or creates a SQLite file, for runs that hold only the JDK's values. */
    public static Engine sqlite(Path file) {
        return sqlite(file, Snapshots.builder().build());
    }

    /** Opens or creates a SQLite file. One engine at a time may register workflows on it. */
    public static Engine sqlite(Path file, Snapshots snapshots) {
        return sqlite(file, snapshots, Options.DEFAULT);
    }

    /** Opens or creates a SQLite file, with the given options. One engine at a time may register workflows on it. */
    public static Engine sqlite(Path file, Snapshots snapshots, Options options) {
        requireNonNull(snapshots, "snapshots");
        requireNonNull(options, "options");
        Environment environment = Environment.current();
        Database database = now(
                "open " + requireNonNull(file, "file"),
                () -> Sqlite.open(file, () -> environment.now().toEpochMilli()));
        return new Engine(database, snapshots, options);
    }

    /** Opens a PostgreSQL database, for runs that hold only the JDK's values. */
    public static Engine postgres(DataSource source) {
        return postgres(source, Snapshots.builder().build());
    }

    /**
     * Opens a PostgreSQL database, which any number of engines may share, and creates the tables if they are missing. The
     * engine keeps two connections and borrows others, so {@code source} should be a pool of at least four.
     */
    public static Engine postgres(DataSource source, Snapshots snapshots) {
        return postgres(source, snapshots, Options.DEFAULT);
    }

    /**
     * Opens a PostgreSQL database with the given options, and creates the tables if they are missing. The engine keeps two
     * connections and borrows others, so {@code source} should be a pool of at least four.
     *
     * @throws IllegalStateException in a simulation, whose clock the server cannot follow
     */
    public static Engine postgres(DataSource source, Snapshots snapshots, Options options) {
        requireNonNull(source, "source");
        requireNonNull(snapshots, "snapshots");
        if (Environment.current() != Environment.REAL) {
            throw new IllegalStateException("PostgreSQL keeps its own time. In a simulation, use Engine.sqlite");
        }
        return new Engine(
                now(
                        "open the database",
                        () -> Postgres.open(source, options.lease().toMillis())),
                snapshots,
                options);
    }

    /**
     * Makes this engine a worker for a workflow. Its stored runs resume at once.
     *
     * @throws IllegalStateException if another engine is the worker of this SQLite file
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // The input is null only if the run was started with null.
    public <I extends @Nullable Object, O extends @Nullable Object> void register(
            String name, Workflow<I, O> workflow) {
        register(name, workflow, (run, input) -> workflow.run((Run) run, (I) input), true);
    }

    /**
     * Makes this engine a worker for a workflow with no result. Its stored runs resume at once.
     *
     * @throws IllegalStateException if another engine is the worker of this SQLite file
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // The input is null only if the run was started with null.
    public <I extends @Nullable Object> void registerDo(String name, VoidWorkflow<I> workflow) {
        Registration.Body body = (run, input) -> {
            workflow.run((Run) run, (I) input);
            return null;
        };
        register(name, workflow, body, false);
    }

    private void register(String name, Object workflow, Registration.Body body, boolean keepsResult) {
        Columns.name(name, "name");
        snapshots.rules.directory().include(requireNonNull(workflow, "workflow").getClass());
        Snapshots.refusing("register " + name, () -> {
            snapshots.variables.requireStorable(workflow);
            return true;
        });
        now("register " + name, () -> {
            worker.register(name, new Registration(body, keepsResult));
            return true;
        });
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
        Columns.name(workflow, "workflow");
        Columns.name(id, "id");
        byte[] state = Snapshots.refusing("save the input", () -> codec.saveInput(input));
        return write("start " + id, () -> {
            boolean started = runs.start(id, workflow, state);
            String existing =
                    started ? workflow : runs.find(id).map(Summary::workflow).orElse(workflow);
            if (!existing.equals(workflow)) {
                throw new IllegalArgumentException("The id " + id + " belongs to a run of \"" + existing + "\"");
            }
            return started;
        });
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

    @Suspends
    private boolean send(String id, String name, Object payload, @Nullable String key) {
        Columns.name(id, "id");
        Columns.name(name, "name");
        requireNonNull(payload, "payload");
        byte[] bytes = Snapshots.refusing("save the signal", () -> codec.saveSignal(payload));
        return write("signal " + id, () -> {
            Signals.Delivery delivery = signals.send(id, name, bytes, key);
            if (delivery == Signals.Delivery.NO_SUCH_RUN) {
                throw noSuchRun(id);
            }
            return delivery != Signals.Delivery.RUN_HAS_ENDED;
        });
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
                } else if (run.status() == Status.CANCELLED) {
                    throw new CancellationException(
                            "Run " + id + " was cancelled" + (run.error() == null ? "" : ": " + run.error()));
                } else if (run.status() == Status.TERMINATED) {
                    throw new CancellationException("Run " + id + " was terminated: " + run.error());
                } else if (run.status() == Status.FAILED) {
                    throw new RunFailedException("Run " + id + " failed: " + run.error());
                } else if (run.status() == Status.STUCK && worker.hasGivenUpOn(run)) {
                    throw new RunFailedException("Run " + id + " is stuck. " + run.error());
                }
                Weft.await(changed);
            } finally {
                worker.waiters.remove(id, changed);
            }
        }
    }

    /**
     * Asks a run to stop: it throws {@link dev.weft.Cancelled} once, as {@link Run} describes, so its {@code catch} and
     * {@code finally} blocks run. A step in flight is left to finish, so use {@link #terminate} on one that hangs.
     * Asking again changes nothing.
     *
     * @return false if it has ended
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean cancel(String id) {
        return write("cancel " + Columns.name(id, "id"), () -> runs.cancel(id) || absent(id));
    }

    /**
     * Ends a run at once, whether it is waiting, executing, stuck or failed. None of its code runs again, not even its
     * {@code catch} and {@code finally} blocks, and it commits nothing more. A step in flight is cancelled and not waited
     * for, so it may still have its effect. The last checkpoint is kept for {@link #describe}.
     *
     * @param reason kept as the run's {@linkplain RunInfo#error error}
     * @return false if it was already done, cancelled or terminated
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public boolean terminate(String id, String reason) {
        String text = Columns.text(requireNonNull(reason, "reason"));
        return write("terminate " + Columns.name(id, "id"), () -> {
            boolean ended = runs.terminate(id, text) || absent(id);
            worker.checkLeases();
            worker.waiters.wake(id);
            return ended;
        });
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
        return write("retry " + Columns.name(id, "id"), () -> runs.retry(id) || absent(id));
    }

    /** Deletes a run that has ended or is stuck, which frees its id. Returns false if there is no such run. */
    @Suspends
    public boolean purge(String id) {
        boolean purged = write("purge " + Columns.name(id, "id"), () -> runs.purge(id));
        worker.waiters.wake(id);
        return purged;
    }

    /** Deletes the runs that were done, cancelled or terminated at least this long ago, and counts them. Failed ones stay. */
    @Suspends
    public long purge(Duration age) {
        if (requireNonNull(age, "age").isNegative()) {
            throw new IllegalArgumentException("age must not be negative, but is " + age);
        }
        return call("purge runs", () -> runs.purge(Columns.millis(age, "age")));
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
     * The unfinished runs that this program could not resume, or whose waiting signals it could not load, each with the
     * reason. It changes and executes nothing.
     */
    @Suspends
    public List<RunInfo> check() {
        return call("check runs", reports::unloadable);
    }

    /**
     * A run's last checkpoint or its result, as {@link Snapshots#describe} shows it.
     *
     * @throws NoSuchElementException if there is no such run
     */
    @Suspends
    public String describe(String id) {
        return snapshots.describe(stored(Columns.name(id, "id")).state());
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
            return snapshots.describe(payload);
        } catch (SnapshotException damaged) {
            return String.valueOf(damaged.getMessage());
        }
    }

    /**
     * Stops taking runs for good, and waits while each one in progress finishes its step and is handed back. Cancelling the
     * caller ends the wait, and the draining goes on.
     */
    @Suspends
    public void drain() {
        checkCancellation();
        worker.drain();
    }

    /**
     * Hands back the runs in progress and closes the database. Their steps are cancelled and not waited for, and will be
     * taken again; {@link #drain} first to avoid that. On SQLite it waits for a transaction in progress. On PostgreSQL it
     * waits three seconds at most, and a run that it could not hand back is taken over when its lease lapses.
     */
    @Override
    public void close() {
        now("close the database", () -> {
            worker.close();
            return true;
        });
    }

    @Suspends
    private Summary stored(String id) {
        return call("read " + id, () -> runs.find(id)).orElseThrow(() -> noSuchRun(id));
    }

    private boolean absent(String id) throws SQLException {
        if (runs.find(id).isEmpty()) {
            throw noSuchRun(id);
        }
        return false;
    }

    private static NoSuchElementException noSuchRun(String id) {
        return new NoSuchElementException("There is no run with the id " + id);
    }

    @Suspends
    private boolean write(String action, Call<Boolean> call) {
        return call(action, () -> {
            boolean changed = call.make();
            worker.wake();
            worker.database.hint();
            return changed;
        });
    }

    /** Shielded, since an interrupt in mid-commit would leave the caller not knowing what had happened. */
    @Suspends
    private <T> T call(String action, Call<T> call) {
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
    private static void checkCancellation() {
        Weft.await(CompletableFuture.completedFuture(true));
    }

    private static <T> T now(String action, Call<T> call) {
        try {
            return call.make();
        } catch (SQLException e) {
            throw new DatabaseException(action, e);
        }
    }
}
