package dev.weft;

import dev.weft.internal.channel.ClauseChooser;
import dev.weft.internal.channel.SelectClause;
import dev.weft.internal.util.Durations;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import java.time.Duration;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the first of several things. Exactly one clause takes effect, and then its handler runs in the caller.
 *
 * <pre>{@code
 * Channel<String> orders = Channel.buffered(16);
 * Channel<String> refunds = Channel.buffered(16);
 * String news = Select.of(
 *         orders.onReceive(order -> "new: " + order),
 *         refunds.onReceive(order -> "refund: " + order),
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
        return ClauseChooser.<R, E>select(copy(clauses), true);
    }

    /**
     * Waits until one of the clauses can take effect, and returns its handler's result. If several can, each is as
     * likely as the next. Cancellation ends the wait with no clause having taken effect; once one has, its handler
     * always starts.
     */
    @Suspends
    @Frameless
    public static <R extends @Nullable Object, E extends Throwable> R of(
            Collection<? extends Clause<? extends R, ? extends E>> clauses) throws E {
        return ClauseChooser.<R, E>select(copy(clauses), true);
    }

    /**
     * Waits until a clause can take effect, and returns its handler's result. If several can, the first does, so later
     * ones may starve. Cancellation ends the wait with no clause having taken effect; once one has, its handler always
     * starts.
     */
    @Suspends
    @Frameless
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <R extends @Nullable Object, E extends Throwable> R inOrder(
            Clause<? extends R, ? extends E>... clauses) throws E {
        return ClauseChooser.<R, E>select(copy(clauses), false);
    }

    /**
     * Waits until one of the clauses can take effect, and returns its handler's result. If several can, the first does,
     * so later ones may starve. Cancellation ends the wait with no clause having taken effect; once one has, its
     * handler always starts.
     */
    @Suspends
    @Frameless
    public static <R extends @Nullable Object, E extends Throwable> R inOrder(
            Collection<? extends Clause<? extends R, ? extends E>> clauses) throws E {
        return ClauseChooser.<R, E>select(copy(clauses), false);
    }

    /**
     * A clause that is chosen if no other has been by this long after the select began. Zero or less is {@link #orElse}.
     * Of several, the shortest counts.
     */
    public static <R extends @Nullable Object, E extends Throwable> Clause<R, E> onTimeout(
            Duration limit, SuspendingSupplier<? extends R, E> handler) {
        return new SelectClause.Fallback<>(Durations.toNanos(limit, "limit"), SelectClause.Shape.SUPPLIER, handler);
    }

    /**
     * A clause with no result, which is chosen if no other has been by this long after the select began. Zero or less
     * is {@link #orElseDo}. Of several, the shortest counts.
     */
    public static <E extends Throwable> Clause<@Nullable Void, E> onTimeoutDo(
            Duration limit, SuspendingRunnable<E> handler) {
        return new SelectClause.Fallback<>(Durations.toNanos(limit, "limit"), SelectClause.Shape.RUNNABLE, handler);
    }

    /** A clause that is chosen, wherever it stands, if no other is ready; so the select never waits. */
    public static <R extends @Nullable Object, E extends Throwable> Clause<R, E> orElse(
            SuspendingSupplier<? extends R, E> handler) {
        return new SelectClause.Fallback<>(0, SelectClause.Shape.SUPPLIER, handler);
    }

    /**
     * A clause with no result, which is chosen, wherever it stands, if no other is ready; so the select never waits.
     */
    public static <E extends Throwable> Clause<@Nullable Void, E> orElseDo(SuspendingRunnable<E> handler) {
        return new SelectClause.Fallback<>(0, SelectClause.Shape.RUNNABLE, handler);
    }

    private static SelectClause<?, ?>[] copy(Clause<?, ?>[] clauses) {
        // Arrays.copyOf calls into the JVM to check the types, which takes a tenth of the time of a select.
        SelectClause<?, ?>[] copy = new SelectClause<?, ?>[Objects.requireNonNull(clauses, "clauses").length];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = (SelectClause<?, ?>) clauses[i];
        }
        return copy;
    }

    private static SelectClause<?, ?>[] copy(Collection<? extends Clause<?, ?>> clauses) {
        return Objects.requireNonNull(clauses, "clauses").toArray(new SelectClause<?, ?>[0]);
    }
}
