package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.durable.engine.Request;
import dev.weft.durable.engine.RunLink;
import dev.weft.durable.engine.RunStrand;
import dev.weft.durable.store.Columns;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a workflow does that must outlast its process. Each call that suspends commits a checkpoint, and may be made only from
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

    /** A {@link Step} for one of several inputs. */
    @FunctionalInterface
    public interface EachStep<I extends @Nullable Object, T extends @Nullable Object, E extends Throwable> {
        /** Does the work for one input. Each input has a key of its own. */
        @Suspends
        T run(I input, String key) throws E;
    }

    private final RunLink link;

    Run(RunLink link) {
        this.link = link;
    }

    /** The id that the run was started with. */
    public String id() {
        return link.id();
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
        return step(label, StepOptions.DEFAULT, body);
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
        return step(label, StepOptions.DEFAULT.withRetry(requireNonNull(policy, "policy")), body);
    }

    /**
     * Takes a {@linkplain #step(String, RetryPolicy, Step) step} with a timeout, retries or both; the last failure is thrown
     * here. A cancellation is thrown before an attempt begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object, E extends Throwable> T step(String label, StepOptions options, Step<T, E> body)
            throws E {
        requireNonNull(options, "options");
        ask(
                Strand.current(),
                label,
                new Request.Step(options.retry(), options.timeout(), requireNonNull(body, "body")::run));
        return null;
    }

    /**
     * Takes a {@linkplain #step(String, Step) step} with no result. The body runs at least once, and gets the same key
     * each time. A cancellation is thrown before the body begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void stepDo(String label, VoidStep<E> body) throws E {
        stepDo(label, StepOptions.DEFAULT, body);
    }

    /**
     * Takes a {@linkplain #step(String, RetryPolicy, Step) step} with no result, and tries it again as the policy says; the
     * last failure is thrown here. A cancellation is thrown before an attempt begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void stepDo(String label, RetryPolicy policy, VoidStep<E> body) throws E {
        stepDo(label, StepOptions.DEFAULT.withRetry(requireNonNull(policy, "policy")), body);
    }

    /**
     * Takes a {@linkplain #step(String, StepOptions, Step) step} with no result, and with a timeout, retries or both. A
     * cancellation is thrown before an attempt begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <E extends Throwable> void stepDo(String label, StepOptions options, VoidStep<E> body) throws E {
        requireNonNull(body, "body");
        this.<@Nullable Void, E>step(label, options, key -> {
            body.run(key);
            return null;
        });
    }

    /**
     * Takes a step for each input, 16 at a time, and returns the results in the inputs' order. Each result is committed as
     * it comes, so a step that has finished is not taken again after a crash or a retry; inputs and results must be
     * storable. Once one throws, no more begin, and its exception is thrown here when those in flight have ended. A
     * cancellation is thrown before the first begins, or else by the next call.
     */
    @Suspends
    @Frameless
    public <I extends @Nullable Object, T extends @Nullable Object, E extends Throwable> List<T> stepAll(
            String label, Collection<? extends I> inputs, EachStep<I, T, E> body) throws E {
        return this.<I, T, E>stepAll(label, StepOptions.DEFAULT, inputs, body);
    }

    /**
     * Takes {@linkplain #stepAll(String, Collection, EachStep) a step for each input}, with options. The timeout is for each
     * attempt at each step. When every step has had an attempt, the run leaves memory, and then tries again those that failed.
     * A cancellation is thrown before a round of attempts begins, or else by the next call.
     */
    @Suspends
    @Frameless
    @SuppressWarnings("unchecked")
    public <I extends @Nullable Object, T extends @Nullable Object, E extends Throwable> List<T> stepAll(
            String label, StepOptions options, Collection<? extends I> inputs, EachStep<I, T, E> body) throws E {
        requireNonNull(options, "options");
        requireNonNull(body, "body");
        Request request = new Request.StepAll(
                options.retry(),
                options.timeout(),
                options.parallelism(),
                new ArrayList<>(requireNonNull(inputs, "inputs")),
                input -> key -> body.run((I) input, key));
        ask(Strand.current(), label, request);
        return null;
    }

    /**
     * Records how far a step has come, for {@link #progress} in its next attempt. Call it in the step's body, with the
     * body's key. It blocks until the value is committed. It is deleted once the run has gone past the step.
     *
     * @throws IllegalStateException if that step is not in progress here, because it has timed out or the run has been
     *     terminated or taken over
     * @throws SnapshotException if the value cannot be stored
     */
    public void heartbeat(String key, Object progress) {
        requireNonNull(key, "key");
        requireNonNull(progress, "progress");
        Snapshots.refusing("save the progress", () -> {
            link.heartbeat(key, progress);
            return true;
        });
    }

    /**
     * The last {@link #heartbeat} of a step, from this attempt or an earlier one, or {@code initial} if there has been none.
     * Call it in the step's body, with the body's key. It blocks.
     *
     * @throws IllegalStateException if that step is not in progress
     */
    @SuppressWarnings("unchecked")
    public <T extends @Nullable Object> T progress(String key, T initial) {
        requireNonNull(key, "key");
        Optional<Object> last = Snapshots.refusing(
                "load the progress",
                () -> RunReader.now("read the progress", () -> Optional.ofNullable(link.progress(key))));
        return (T) last.orElse(initial);
    }

    /**
     * Makes a copy of a value readable through {@link RunReader#query}, in place of the last under this key. It is committed
     * with the next checkpoint, or when the run ends. In a step's body it is committed at once, and this blocks until then.
     *
     * @throws IllegalStateException in a step that has timed out, which must not replace what the run has published since
     * @throws SnapshotException if the value cannot be stored
     */
    public void publish(String key, Object value) {
        Columns.name(key, "key");
        requireNonNull(value, "value");
        Snapshots.refusing("publish \"" + key + "\"", () -> {
            link.publish(key, value);
            return true;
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
        ask(Strand.current(), label, new Request.Transaction(requireNonNull(body, "body")::run));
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
        ask(Strand.current(), label, new Request.Sleep(Columns.millis(duration, "duration")));
    }

    /**
     * Takes the oldest {@linkplain Engine#signal signal} of this name, and leaves memory until there is one. A
     * cancellation ends the wait, and is thrown here with no signal taken. A signal of another type is
     * {@linkplain Engine#signals set aside}, and the wait goes on.
     */
    @Suspends
    @Frameless
    public <T> T awaitSignal(String name, Class<T> type) {
        return this.<T>select(name, List.of(Choice.<T, T>signal(name, type, payload -> payload)));
    }

    /**
     * Takes the oldest {@linkplain Engine#signal signal} of this name, or returns null if none was sent before the time ran
     * out; a later one is kept for the next call. A cancellation ends the wait, and is thrown here with no signal taken. A
     * signal of another type is {@linkplain Engine#signals set aside}, and the wait goes on.
     */
    @Suspends
    @Frameless
    public <T> @Nullable T awaitSignal(String name, Class<T> type, Duration timeout) {
        return this.<T>select(
                name,
                List.of(
                        Choice.<T, T>signal(name, type, payload -> payload),
                        Choice.<T>timeout(requireNonNull(timeout, "timeout"), () -> null)));
    }

    /**
     * Starts a run of a workflow as a child of this one, in the same commit as the checkpoint after this call, and so
     * exactly once. It does not wait for the child, which goes on if this run returns or fails first. Cancelling or
     * terminating this run does the same to the child. A cancellation is thrown here with no child started, or else by the
     * next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object> Child<T> spawn(String label, String workflow, @Nullable Object input) {
        Request request = new Request.Spawn(
                Columns.name(workflow, "workflow"), Collections.singletonList(input), ids -> new Child<>(ids.get(0)));
        ask(Strand.current(), label, request);
        return null;
    }

    /**
     * {@linkplain #spawn Spawns} a child for each input, all in one commit, and returns them in the inputs' order. A
     * cancellation is thrown here with none started, or else by the next call.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object> List<Child<T>> spawnAll(String label, String workflow, Collection<?> inputs) {
        Request request = new Request.Spawn(
                Columns.name(workflow, "workflow"),
                new ArrayList<>(requireNonNull(inputs, "inputs")),
                ids -> ids.stream().map(Child::new).toList());
        ask(Strand.current(), label, request);
        return null;
    }

    /**
     * Returns a child's result, and leaves memory until there is one. A cancellation ends the wait, and is thrown here.
     *
     * @throws RunFailedException if the child failed
     * @throws java.util.concurrent.CancellationException if the child alone was cancelled or terminated
     * @throws IllegalArgumentException if it is another run's child
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object> T join(String label, Child<T> child) {
        return this.<T>select(label, List.of(Choice.<T, T>child(child, result -> result)));
    }

    /**
     * Returns the children's results in order, and leaves memory until it has them all. As soon as one ends with no result,
     * this throws as {@link #join} does, and the others go on. A cancellation ends the wait, and is thrown here.
     */
    @Suspends
    @Frameless
    public <T extends @Nullable Object> List<T> joinAll(
            String label, Collection<? extends Child<? extends T>> children) {
        List<String> ids = List.copyOf(requireNonNull(children, "children")).stream()
                .map(Child::id)
                .toList();
        ask(Strand.current(), label, new Request.JoinAll(ids));
        return null;
    }

    /**
     * Leaves memory until one of the choices has come, and returns what its handler makes of it. Of several that have,
     * the earliest wins, and the others are left for later calls. A cancellation ends the wait, and is thrown here.
     *
     * @throws IllegalArgumentException if there are no choices, or two timeouts
     */
    @Suspends
    @Frameless
    @SafeVarargs
    @SuppressWarnings("varargs")
    public final <R extends @Nullable Object> R select(String label, Choice<? extends R>... choices) {
        return this.<R>select(label, List.of(choices));
    }

    /**
     * Leaves memory until one of a list of choices has come, and returns what its handler makes of it. Of several that have,
     * the earliest wins, and the others are left for later calls. A cancellation ends the wait, and is thrown here.
     *
     * @throws IllegalArgumentException if there are no choices, or two timeouts
     */
    @Suspends
    @Frameless
    public <R extends @Nullable Object> R select(String label, List<? extends Choice<? extends R>> choices) {
        ask(
                Strand.current(),
                label,
                new Request.Await(choices.stream().map(choice -> choice.option).toList()));
        return null;
    }

    private void ask(Strand running, String label, Request request) {
        requireNonNull(label, "label");
        RunStrand.ask(running, this, request);
    }

    @Override
    public String toString() {
        return "Run " + id();
    }
}
