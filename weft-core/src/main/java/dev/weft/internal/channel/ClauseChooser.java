package dev.weft.internal.channel;

import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs a select: it first tries the clauses one lock at a time, and falls back to a {@link SelectWait}. */
public final class ClauseChooser {
    private ClauseChooser() {}

    /** Waits for a clause to take effect, and runs its handler. If {@code fair}, it shuffles the array. */
    @Suspends
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <R extends @Nullable Object, E extends Throwable> R select(SelectClause<?, ?>[] clauses, boolean fair)
            throws E {
        Job job = Job.checkpoint(Strand.current());
        prepare(job, clauses);
        SelectClause<?, ?> chosen = null;
        Object outcome = null;
        // Any ready clause will do, so try them one lock at a time, shuffling only as far as needed.
        for (int i = 0; fair && outcome == null && i < clauses.length; i++) {
            chosen = draw(job, clauses, i);
            outcome = chosen.attempt();
        }
        if (chosen != null && outcome != null) {
            job.<@Nullable Void>ready(null);
        } else {
            SelectWait selection = new SelectWait(job, clauses);
            if (selection.chooseOrEnqueue()) {
                job.<@Nullable Void>ready(null);
            } else {
                job.park(selection);
            }
            chosen = selection.chosen();
            outcome = selection.outcome();
        }
        return ((SelectClause<R, E>) chosen).handle(job, outcome);
    }

    /** Checks the clauses, and only then starts the lazy tasks among them. */
    private static void prepare(Job job, SelectClause<?, ?>[] clauses) {
        if (clauses.length == 0) {
            throw new IllegalArgumentException("clauses is empty, so the select would wait for ever");
        }
        boolean awaits = false;
        for (SelectClause<?, ?> clause : clauses) {
            if (Objects.requireNonNull(clause, "clause") instanceof SelectClause.Await<?, ?> await) {
                if (await.task == job) {
                    throw new IllegalStateException(job + " cannot wait for itself");
                }
                awaits = true;
            }
        }
        for (int i = 0; awaits && i < clauses.length; i++) {
            if (clauses[i] instanceof SelectClause.Await<?, ?> await) {
                await.task.demand();
            }
        }
    }

    /** One step of a Fisher-Yates shuffle. */
    private static SelectClause<?, ?> draw(Job job, SelectClause<?, ?>[] clauses, int index) {
        int left = clauses.length - index;
        int other = left == 1 ? index : index + job.context.environment().random(left);
        SelectClause<?, ?> drawn = clauses[other];
        clauses[other] = clauses[index];
        clauses[index] = drawn;
        return drawn;
    }
}
