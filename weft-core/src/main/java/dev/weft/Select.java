package dev.weft;

import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the first of several things. Exactly one clause takes effect, and then its handler runs in the caller.
 *
 * <pre>{@code
 * String news = Select.of(
 *         orders.onReceive(order -> "new: " + order),
 *         backup.onAwait(size -> "saved " + size),
 *         Select.onTimeout(Duration.ofSeconds(1), () -> "nothing"));
 * }</pre>
 *
 * <p>A clause whose channel is closed, or whose task has failed, is ready: if it is chosen, the select throws what the
 * plain operation would. A select may name a channel more than once, and never matches its own send with its own receive.
 */
@Direct
public final class Select {
    private Select() {}

    /**
     * Waits until a clause can take effect, and returns its handler's result. If several can, each is as likely as the
     * next. Cancellation ends the wait with no clause having taken effect; once one has, its handler always starts.
     */
    @Suspends
    @Frameless
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <R extends @Nullable Object, E extends Throwable> R of(Clause<? extends R, ? extends E>... clauses)
            throws E {
        return Select.<R, E>select(copy(clauses), true);
    }

    /** The same as {@link #of(Clause...)}. */
    @Suspends
    @Frameless
    public static <R extends @Nullable Object, E extends Throwable> R of(
            Collection<? extends Clause<? extends R, ? extends E>> clauses) throws E {
        return Select.<R, E>select(copy(clauses), true);
    }

    /** Like {@link #of(Clause...)}, but if several clauses can take effect, the first does. Later ones may starve. */
    @Suspends
    @Frameless
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <R extends @Nullable Object, E extends Throwable> R inOrder(
            Clause<? extends R, ? extends E>... clauses) throws E {
        return Select.<R, E>select(copy(clauses), false);
    }

    /** The same as {@link #inOrder(Clause...)}. */
    @Suspends
    @Frameless
    public static <R extends @Nullable Object, E extends Throwable> R inOrder(
            Collection<? extends Clause<? extends R, ? extends E>> clauses) throws E {
        return Select.<R, E>select(copy(clauses), false);
    }

    /**
     * A clause that is chosen if no other has been by this long after the select began. Zero or less is {@link #orElse}.
     * Of several, the shortest counts.
     */
    public static <R extends @Nullable Object, E extends Throwable> Clause<R, E> onTimeout(
            Duration limit, SuspendingSupplier<? extends R, E> handler) {
        return new Clause.Fallback<>(Durations.toNanos(limit, "limit"), Clause.Shape.SUPPLIER, handler);
    }

    /** Like {@link #onTimeout}, with no result. */
    public static <E extends Throwable> Clause<@Nullable Void, E> onTimeoutDo(
            Duration limit, SuspendingRunnable<E> handler) {
        return new Clause.Fallback<>(Durations.toNanos(limit, "limit"), Clause.Shape.RUNNABLE, handler);
    }

    /** A clause that is chosen, wherever it stands, if no other is ready; so the select never waits. */
    public static <R extends @Nullable Object, E extends Throwable> Clause<R, E> orElse(
            SuspendingSupplier<? extends R, E> handler) {
        return new Clause.Fallback<>(0, Clause.Shape.SUPPLIER, handler);
    }

    /** Like {@link #orElse}, with no result. */
    public static <E extends Throwable> Clause<@Nullable Void, E> orElseDo(SuspendingRunnable<E> handler) {
        return new Clause.Fallback<>(0, Clause.Shape.RUNNABLE, handler);
    }

    private static Clause<?, ?>[] copy(Clause<?, ?>[] clauses) {
        return Objects.requireNonNull(clauses, "clauses").clone();
    }

    private static Clause<?, ?>[] copy(Collection<? extends Clause<?, ?>> clauses) {
        return Objects.requireNonNull(clauses, "clauses").toArray(new Clause<?, ?>[0]);
    }

    @Suspends
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <R extends @Nullable Object, E extends Throwable> R select(Clause<?, ?>[] clauses, boolean fair)
            throws E {
        Job job = Job.checkpoint(Strand.current());
        prepare(job, clauses);
        Clause<?, ?> chosen = null;
        Object outcome = null;
        // Any ready clause will do, so try them one lock at a time, shuffling only as far as needed.
        for (int i = 0; fair && outcome == null && i < clauses.length; i++) {
            chosen = draw(job, clauses, i);
            outcome = chosen.attempt();
        }
        if (chosen != null && outcome != null) {
            job.<@Nullable Void>ready(null);
        } else {
            Selection selection = new Selection(job, clauses);
            if (selection.chooseOrEnqueue()) {
                job.<@Nullable Void>ready(null);
            } else {
                job.park(selection);
            }
            chosen = selection.chosen();
            outcome = selection.outcome();
        }
        return ((Clause<R, E>) chosen).handle(job, outcome);
    }

    /** Checks the clauses, and only then starts the lazy tasks among them. */
    private static void prepare(Job job, Clause<?, ?>[] clauses) {
        if (clauses.length == 0) {
            throw new IllegalArgumentException("clauses is empty, so the select would wait for ever");
        }
        boolean awaits = false;
        for (Clause<?, ?> clause : clauses) {
            if (Objects.requireNonNull(clause, "clause") instanceof Clause.Await<?, ?> await) {
                if (await.task == job) {
                    throw new IllegalStateException(job + " cannot wait for itself");
                }
                awaits = true;
            }
        }
        for (int i = 0; awaits && i < clauses.length; i++) {
            if (clauses[i] instanceof Clause.Await<?, ?> await) {
                await.task.demand();
            }
        }
    }

    /** One step of a Fisher-Yates shuffle. */
    private static Clause<?, ?> draw(Job job, Clause<?, ?>[] clauses, int index) {
        int left = clauses.length - index;
        int other = left == 1 ? index : index + job.context.environment().random(left);
        Clause<?, ?> drawn = clauses[other];
        clauses[other] = clauses[index];
        clauses[index] = drawn;
        return drawn;
    }
}
