package dev.weft.durable.engine;

import dev.weft.Suspends;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.Rows.Status;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Serves a run's transaction: commits the user's SQL with the checkpoint after it, or decides what its failure means. */
final class Transactions {
    /** Carries whatever a transaction's body threw out through the store. */
    private static final class BodyFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        final Throwable thrown;

        BodyFailure(Throwable thrown) {
            super(null, thrown, false, false);
            this.thrown = thrown;
        }
    }

    private static final int MAX_CAUSES = 16;
    private static final long CONFLICT_PAUSE_MILLIS = 20;
    private static final long OUTAGE_PAUSE_MILLIS = 1_000;

    private final ClaimedRun run;
    private final Journal journal;
    private final long began;

    Transactions(ClaimedRun run) {
        this.run = run;
        this.journal = run.journal;
        this.began = journal.now();
    }

    @Suspends
    boolean transact(Request.Transaction transaction) {
        if (!journal.refresh()) {
            return false;
        }
        if (journal.isCancelling()) {
            return run.cancelAt(run.before);
        }
        boolean held;
        try {
            held = journal.transact(connection -> {
                Object result = runBody(transaction.body(), connection);
                run.strand.answer(result);
                journal.record(Kind.TRANSACTION, 0, began, "");
                return run.strand.save(RunStrand.COMMITTED, result);
            });
        } catch (SQLException | BodyFailure failure) {
            return recover(failure);
        } catch (RuntimeException | Error unsaved) {
            journal.commitBeforeTransaction(run.before);
            throw unsaved;
        }
        if (held && run.mustYield()) {
            journal.handBack();
            return false;
        }
        return held;
    }

    private static @Nullable Object runBody(Request.TransactionBody body, Connection connection) {
        try {
            return body.run(connection);
        } catch (Throwable thrown) {
            throw new BodyFailure(thrown);
        }
    }

    /** Throws a transaction's failure at its call, unless another try may succeed, or it has committed after all. */
    @Suspends
    private boolean recover(Exception failure) {
        Throwable thrown = failure instanceof BodyFailure body ? body.thrown : failure;
        SQLException outage = transientCause(thrown, failure instanceof BodyFailure);
        String error = ErrorText.trace(outage == null ? thrown : outage);
        journal.record(Kind.TRANSACTION_FAILED, 0, began, ErrorText.headline(error));
        if (journal.commitBeforeTransaction(run.before) && outage == null) {
            run.strand.fail(thrown);
            return true;
        }
        boolean conflict =
                outage == null || String.valueOf(outage.getSQLState()).startsWith("40");
        journal.abandon(Status.READY, conflict ? CONFLICT_PAUSE_MILLIS : OUTAGE_PAUSE_MILLIS, error);
        if (outage != null) {
            run.worker.log.report("Run " + run.id() + " will be loaded again", outage);
        }
        return false;
    }

    /** Searches the causes, because libraries wrap an {@code SQLException}. */
    private @Nullable SQLException transientCause(Throwable failure, boolean inBody) {
        Throwable each = failure;
        for (int depth = 0; each != null && depth < MAX_CAUSES; depth++, each = each.getCause()) {
            if (each instanceof SQLException sql && run.worker.store.database.isTransient(sql, inBody)) {
                return sql;
            }
        }
        return null;
    }
}
