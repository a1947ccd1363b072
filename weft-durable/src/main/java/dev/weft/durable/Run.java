package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.durable.engine.Columns;
import dev.weft.durable.engine.Request;
import dev.weft.durable.engine.RunStrand;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a workflow does that must outlast its process. Each of these calls commits a checkpoint, and may be made only from
 * {@link Durable} methods. After a crash the run goes on from its last checkpoint: the plain code since then runs again,
 * and nothing before it does.
 *
 * <pre>{@code
 * @Durable("trial")
 * @Suspends
 * static void trial(Run run, String customer) {
 *     run.stepDo("open", key -> System.out.println("opening " + customer));
 *     try {
 *         run.sleep("free month", Duration.ofDays(30));
 *     } catch (Cancelled cancelled) {
 *         run.stepDo("close", key -> System.out.println("closing " + customer));
 *         throw cancelled;
 *     }
 *     run.stepDo("charge", RetryPolicy.attempts(5), key -> System.out.println("charging under " + key));
 * }
 * }</pre>
 *
 * <p>Once the run is {@linkplain Engine#cancel cancelled}, the wait that it is in or else its next call throws {@link
 * dev.weft.Cancelled}. That happens once, so a {@code catch} block can take further steps to undo earlier ones. A step or
 * transaction that has begun is left to finish.
 */
@Direct
@SuppressWarnings("NullAway") // The null that these return is a placeholder; the caller gets the engine's value.
public final class Run {
    /** Work with an effect outside the run. It runs as a task on {@code io()}, so it may block or suspend. */
    @FunctionalInterface
    public interface Step<T extends @Nullable Object, E extends Throwable> {
        /** Does the work. The key is the same each time that this step is tried, and unlike that of any other step. */
        @Suspends
        T run(String key) throws E;
    }

    /** A {@link Step} with no result. */
    @FunctionalInterface
    public interface VoidStep<E extends Throwable> {
        @Suspends
        void run(String key) throws E;
    }

    /**
     * Statements on the engine's database. The engine commits or rolls back, and closes the connection and its statements.
     * A call or SQL that would end the transaction, or SQL that would change its mode, throws {@link IllegalStateException}.
     */
    @FunctionalInterface
    public interface Transaction<T extends @Nullable Object, E extends Throwable> {
        T run(Connection connection) throws SQLException, E;
    }

    /** A {@link Transaction} with no result. */
    @FunctionalInterface
    public interface VoidTransaction<E extends Throwable> {
        void run(Connection connection) throws SQLException, E;
    }

    private static final RetryPolicy ONCE = RetryPolicy.attempts(1);

    private final String id;

    Run(String id) {
        this.id = id;
    }

    /** The id that the run was started with. */
    public String id() {
        return id;
    }

    /**
     * Commits the intent to take a step, then takes it, and returns or throws what it does. The outcome is committed with
     * the next checkpoint. If the process dies before that, the call is made again, arguments and all, with the same key:
     * so the body runs at least once, and should pass the key to whatever it calls. A cancellation is thrown before the
     * body begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object, E extends Throwable> T step(String label, Step<T, E> body) throws E {
        return step(label, ONCE, body);
    }

    /**
     * Takes a step, and tries it again as the policy says; the last failure is thrown here. The body runs at least once,
     * and gets the same key each time. Between attempts the run leaves memory, and each attempt starts from the variables
     * as they were before this call. A cancellation is thrown before an attempt begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object, E extends Throwable> T step(String label, RetryPolicy policy, Step<T, E> body)
            throws E {
        requireNonNull(label, "label");
        RunStrand.ask(
                Strand.current(),
                this,
                new Request.Step(requireNonNull(policy, "policy"), requireNonNull(body, "body")::run));
        return null;
    }

    /**
     * Takes a {@linkplain #step(String, Step) step} with no result. The body runs at least once, and gets the same key
     * each time. A cancellation is thrown before the body begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void stepDo(String label, VoidStep<E> body) throws E {
        stepDo(label, ONCE, body);
    }

    /**
     * Takes a {@linkplain #step(String, RetryPolicy, Step) step} with no result, and tries it again as the policy says; the
     * last failure is thrown here. A cancellation is thrown before an attempt begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void stepDo(String label, RetryPolicy policy, VoidStep<E> body) throws E {
        requireNonNull(body, "body");
        this.<@Nullable Void, E>step(label, policy, key -> {
            body.run(key);
            return null;
        });
    }

    /**
     * Runs SQL on the engine's database, and commits it together with the checkpoint after this call, so it takes effect
     * exactly once. If the body throws, it is rolled back and the exception comes out here. After an outage or a
     * conflict, such as a deadlock, the call is made again instead, arguments and all. A cancellation is thrown before the body
     * begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object, E extends Throwable> T transaction(String label, Transaction<T, E> body)
            throws SQLException, E {
        requireNonNull(label, "label");
        RunStrand.ask(Strand.current(), this, new Request.Transaction(requireNonNull(body, "body")::run));
        return null;
    }

    /**
     * Runs a {@linkplain #transaction transaction} with no result, which takes effect exactly once, or is rolled back if
     * the body throws. A cancellation is thrown before the body begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void transactionDo(String label, VoidTransaction<E> body) throws SQLException, E {
        requireNonNull(body, "body");
        this.<@Nullable Void, E>transaction(label, connection -> {
            body.run(connection);
            return null;
        });
    }

    /**
     * Leaves memory, and goes on after at least this long by the database's clock. A restart does not move the end. A
     * cancellation ends the sleep, and is thrown here.
     */
    @Suspends
    @Frameless
    public void sleep(String label, Duration duration) {
        requireNonNull(label, "label");
        RunStrand.ask(Strand.current(), this, new Request.Sleep(Columns.millis(duration, "duration")));
    }

    /**
     * Takes the oldest {@linkplain Engine#signal signal} of this name, and leaves memory until there is one. A
     * cancellation ends the wait, and is thrown here with no signal taken. A signal of another type is
     * {@linkplain Engine#signals set aside}, and the wait goes on.
     */
    @Suspends
    @Frameless
    public <T> T awaitSignal(String name, Class<T> type) {
        RunStrand.ask(
                Strand.current(),
                this,
                new Request.Await(Columns.name(name, "name"), requireNonNull(type, "type"), null));
        return null;
    }

    /**
     * Takes the oldest {@linkplain Engine#signal signal} of this name, or returns null if none was sent before the time ran
     * out; a later one is kept for the next call. A cancellation ends the wait, and is thrown here with no signal taken. A
     * signal of another type is {@linkplain Engine#signals set aside}, and the wait goes on.
     */
    @Suspends
    @Frameless
    public <T> @Nullable T awaitSignal(String name, Class<T> type, Duration timeout) {
        Request request = new Request.Await(
                Columns.name(name, "name"), requireNonNull(type, "type"), Columns.millis(timeout, "timeout"));
        RunStrand.ask(Strand.current(), this, request);
        return null;
    }

    @Override
    public String toString() {
        return "Run " + id;
    }
}
