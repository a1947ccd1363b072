package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.durable.engine.Registration;
import dev.weft.durable.engine.RunCodec;
import dev.weft.durable.engine.Worker;
import dev.weft.durable.jdbc.Postgres;
import dev.weft.durable.jdbc.Sqlite;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Database;
import dev.weft.internal.env.Environment;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs workflows, and keeps each run's suspended stack in a database, so that it goes on after a crash or a deploy. An
 * engine that registers no workflow is a client: it can do everything else. The methods that start and steer runs are
 * in {@link RunClient}, and those that read them are in {@link RunReader}.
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
public final class Engine extends RunClient implements AutoCloseable {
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
     * @param retention how long runs that are done, cancelled or terminated are kept, or null for ever. An engine that has
     *     a workflow {@linkplain RunClient#purge(Duration) purges} the older ones, of all workflows, in the background
     */
    public record Options(
            int concurrency, Duration lease, @Nullable Duration retention) {
        /** 64 runs at once, leases of 30 seconds, and runs kept for ever. */
        public static final Options DEFAULT = new Options(64, Duration.ofSeconds(30));

        public Options {
            if (concurrency < 1) {
                throw new IllegalArgumentException("concurrency must be at least 1, but is " + concurrency);
            }
            if (lease.compareTo(Duration.ofMillis(200)) < 0 || lease.compareTo(Duration.ofDays(1)) > 0) {
                throw new IllegalArgumentException("lease must be from 200 ms to a day, but is " + lease);
            }
            if (retention != null && retention.compareTo(Duration.ofSeconds(1)) < 0) {
                throw new IllegalArgumentException("retention must be at least a second, but is " + retention);
            }
        }

        /** Options that keep runs for ever. */
        public Options(int concurrency, Duration lease) {
            this(concurrency, lease, null);
        }

        public Options withRetention(Duration age) {
            return new Options(concurrency, lease, requireNonNull(age, "age"));
        }
    }

    private Engine(Database database, Snapshots snapshots, Options options) {
        super(
                snapshots,
                new Worker(
                        database,
                        new RunCodec(snapshots.rules, snapshots.variables, Run::new),
                        options.concurrency(),
                        options.lease(),
                        options.retention()));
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

    /** Adds a listener, which hears what this engine does from now on. Add it before registering, to miss nothing. */
    public void addListener(RunListener listener) {
        worker.listeners.add(requireNonNull(listener, "listener"));
    }

    /** Removes a listener, if it was added. */
    public void removeListener(RunListener listener) {
        worker.listeners.remove(requireNonNull(listener, "listener"));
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
}
