package dev.weft.durable.engine;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import java.lang.System.Logger.Level;
import java.lang.invoke.MethodType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes one claimed run from its checkpoint until it waits, ends, or is lost to another worker. Each method that serves a
 * request either answers the strand and returns true, or is done with the run and returns false.
 *
 * <p>A step or an await is stored as it was before its arguments, and a loaded run makes that call again. So is a
 * transaction that did not commit. A sleep or a committed transaction is stored inside the call, and a loaded run goes on
 * after it. A call that throws into the run is stored first, so a run that then fails is retried from that call.
 */
final class Execution {
    /** Carries whatever a transaction's body threw out through the store. */
    private static final class BodyFailure extends RuntimeException {
        private static final long serialVersionUID = 1;

        final Throwable thrown;

        BodyFailure(Throwable thrown) {
            super(null, thrown, false, false);
            this.thrown = thrown;
        }
    }

    private static final int REQUESTS_PER_TURN = 32;
    private static final int MAX_CAUSES = 16;
    private static final long CONFLICT_PAUSE_MILLIS = 20;
    private static final long OUTAGE_PAUSE_MILLIS = 1_000;

    private final Worker worker;
    private final Claim claim;
    private final Journal journal;
    private final RunStrand strand;

    /** The state from before the call that is being served; null if that is the call that the run was loaded at. */
    private byte @Nullable [] before;

    private Execution(Worker worker, Claim claim, Journal journal, RunStrand strand) {
        this.worker = worker;
        this.claim = claim;
        this.journal = journal;
        this.strand = strand;
    }

    @Suspends
    static void run(Worker worker, Claim claim, Journal journal, Registration workflow) {
        if (claim.deaths().crashes() >= Isolation.CRASH_LIMIT) {
            fail(
                    claim,
                    journal,
                    "Its worker died " + claim.deaths().crashes() + " times while executing no other run."
                            + " Find what kills the JVM at this call or after it, and then retry the run");
            return;
        }
        RunStrand strand;
        try {
            strand = worker.codec.loadRun(claim.lease().id(), claim.state());
        } catch (Throwable failure) {
            markStuck(claim, journal, failure);
            return;
        }
        try {
            new Execution(worker, claim, journal, strand).drive(workflow);
        } catch (Throwable failure) { // Saving and retrying call the user's codecs and predicates.
            if (!journal.revoked && !worker.isClosed()) {
                fail(
                        claim,
                        journal,
                        failure instanceof Refusal ? ErrorText.cannot("save", failure) : ErrorText.trace(failure));
            }
        }
    }

    @Suspends
    private static void markStuck(Claim claim, Journal journal, Throwable failure) {
        String error = ErrorText.cannot("load", failure);
        journal.abandon(Status.STUCK, 0, error);
        warn(claim, "is stuck. " + error);
    }

    @Suspends
    private static void fail(Claim claim, Journal journal, String error) {
        journal.fail(error);
        warn(claim, "failed: " + error);
    }

    private static void warn(Claim claim, String news) {
        ThrottledLog.LOG.log(
                Level.WARNING,
                "Run " + claim.lease().id() + " " + news.lines().findFirst().orElse(""));
    }

    @Suspends
    private void drive(Registration workflow) {
        if (strand.loadedAs.equals(RunStrand.SLEEPING)) {
            if (journal.isCancelling()) {
                throwCancelled();
            } else if (isEarly()) {
                journal.park(null, claim.deadline(), null, null, null);
                return;
            }
        }
        boolean going = true;
        for (int served = 1; going && !isRevoked(); served++) {
            Request request = strand.advance(workflow);
            if (request instanceof Request.Checkpoint) {
                before = strand.save(RunStrand.BEFORE, null);
                journal.begin(strand.place());
            } else if (request instanceof Request.Step step) {
                going = step(step);
            } else if (request instanceof Request.Await await) {
                going = await(await);
            } else if (request instanceof Request.Transaction transaction) {
                going = transact(transaction);
            } else if (request instanceof Request.Sleep sleep) {
                going = sleep(sleep);
            } else {
                finish(workflow.keepsResult());
                going = false;
            }
            if (served % REQUESTS_PER_TURN == 0) {
                Weft.yieldNow();
            }
        }
    }

    /** Whether the worker has let the run go, after which none of its code may run. */
    private boolean isRevoked() {
        return journal.revoked || worker.isClosed();
    }

    /** Whether the wait that the run was loaded in has time to go. */
    private boolean isEarly() {
        return claim.deadline() != null && claim.now() < claim.deadline();
    }

    /**
     * Throws the cancellation at the current call. The call is stored first as not begun, with the cancellation still to
     * be delivered, so that the same happens again if the handler fails or its worker dies.
     */
    @Suspends
    private boolean cancelAt(byte @Nullable [] state) {
        boolean held = journal.commitIdle(state);
        if (held) {
            throwCancelled();
        }
        return held;
    }

    private void throwCancelled() {
        journal.takeCancellation();
        strand.fail(new Cancelled());
    }

    @Suspends
    private boolean sleep(Request.Sleep sleep) {
        journal.begin(strand.place());
        byte[] state = strand.save(RunStrand.SLEEPING, null);
        if (journal.isCancelling()) {
            return cancelAt(state);
        }
        journal.park(state, null, sleep.millis(), null, null);
        return false;
    }

    @Suspends
    private boolean step(Request.Step step) {
        byte[] state = before;
        // One that was loaded with no deadline was in flight, and may have had its effect. It is finished even if the
        // run has been cancelled, so that the code learns what there is to undo.
        if (state != null || claim.deadline() != null) {
            if (journal.isCancelling()) {
                return cancelAt(state);
            }
            if (worker.wantsRunsBack() || (state == null && isEarly())) {
                journal.park(state, state == null ? claim.deadline() : null, 0L, null, null);
                return false;
            }
            if (!journal.commit(state)) {
                return false;
            }
            if (journal.isCancelling()) {
                return cancelAt(null);
            }
        }
        try {
            strand.answer(step.body().run(journal.key()));
        } catch (Throwable thrown) {
            journal.stepThrew = true;
            Optional<Duration> delay = thrown instanceof Exception exception && !isRevoked()
                    ? step.policy().delayAfter(journal.attempts + 1, exception)
                    : Optional.empty();
            if (delay.isPresent()) {
                journal.attempts++;
                journal.park(null, null, Columns.millis(delay.get(), "delay"), null, ErrorText.trace(thrown));
                return false;
            }
            strand.fail(thrown);
        }
        return true;
    }

    @Suspends
    private boolean await(Request.Await await) {
        byte[] state = before;
        if (journal.isCancelling()) {
            return cancelAt(state);
        }
        // The code may have lost its timeout since the run was stored.
        Long deadline = state == null && await.timeoutMillis() != null ? claim.deadline() : null;
        Class<?> type = MethodType.methodType(await.type()).wrap().returnType();
        while (true) {
            Signal signal = journal.oldestSignal(await, deadline).orElse(null);
            if (signal == null && deadline != null && !isEarly()) {
                strand.answer(null);
                return true;
            }
            if (signal == null) {
                journal.park(state, deadline, await.timeoutMillis(), await.name(), null);
                return false;
            }
            if (state != null && !journal.commit(state)) {
                return false;
            }
            state = null;
            Object payload;
            try {
                payload = worker.codec.loadSignal(signal);
            } catch (Throwable failure) {
                markStuck(claim, journal, failure);
                return false;
            }
            if (type.isInstance(payload)) {
                journal.consume(signal);
                strand.answer(payload);
                return true;
            }
            journal.setAside(signal, await);
            warn(claim, "set aside a signal \"" + await.name() + "\", which does not carry a " + type.getName());
        }
    }

    @Suspends
    private boolean transact(Request.Transaction transaction) {
        if (!journal.refresh()) {
            return false;
        }
        if (journal.isCancelling()) {
            return cancelAt(before);
        }
        boolean held;
        try {
            held = journal.transact(connection -> {
                Object result = runBody(transaction.body(), connection);
                strand.answer(result);
                return strand.save(RunStrand.COMMITTED, result);
            });
        } catch (SQLException | BodyFailure failure) {
            return recover(failure);
        } catch (RuntimeException | Error unsaved) {
            journal.commitBeforeTransaction(before);
            throw unsaved;
        }
        if (held && worker.wantsRunsBack()) {
            journal.leave(Status.READY, null, null);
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
        if (journal.commitBeforeTransaction(before) && outage == null) {
            strand.fail(thrown);
            return true;
        }
        Throwable reason = outage == null ? thrown : outage;
        boolean conflict =
                outage == null || String.valueOf(outage.getSQLState()).startsWith("40");
        journal.abandon(Status.READY, conflict ? CONFLICT_PAUSE_MILLIS : OUTAGE_PAUSE_MILLIS, ErrorText.trace(reason));
        if (outage != null) {
            worker.log.report("Run " + claim.lease().id() + " will be loaded again", outage);
        }
        return false;
    }

    /** Searches the causes, because libraries wrap an {@code SQLException}. */
    private @Nullable SQLException transientCause(Throwable failure, boolean inBody) {
        Throwable each = failure;
        for (int depth = 0; each != null && depth < MAX_CAUSES; depth++, each = each.getCause()) {
            if (each instanceof SQLException sql && worker.database.isTransient(sql, inBody)) {
                return sql;
            }
        }
        return null;
    }

    @Suspends
    private void finish(boolean keepsResult) {
        Object result = null;
        Throwable failure = null;
        try {
            result = strand.takeObject();
        } catch (Throwable thrown) {
            failure = thrown;
        }
        if (failure == null) {
            journal.leave(Status.DONE, worker.codec.saveResult(keepsResult ? result : null), null);
        } else if (failure instanceof Cancelled && journal.wasCancelled()) {
            journal.leave(
                    Status.CANCELLED, null, failure.getSuppressed().length == 0 ? null : ErrorText.trace(failure));
        } else {
            fail(claim, journal, ErrorText.trace(failure));
        }
        long left = journal.ended ? journal.signalsLeft() : 0;
        if (left > 0) {
            warn(claim, "has ended, and signals that it did not take are kept until it is purged: " + left);
        }
    }
}
