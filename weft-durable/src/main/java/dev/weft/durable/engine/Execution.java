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
 * <p>A step or an await is stored as it was before its arguments, and a loaded run makes that call again. A sleep or a
 * transaction is stored inside the call, and a loaded run goes on after it.
 */
final class Execution {
    /** Carries whatever a transaction's body threw out through the store. */
    private static final class Thrown extends RuntimeException {
        private static final long serialVersionUID = 1;

        final Throwable thrown;

        Thrown(Throwable thrown) {
            super(thrown);
            this.thrown = thrown;
        }
    }

    private static final int TURN = 32;
    private static final long CONFLICT_PAUSE_MILLIS = 20;
    private static final long OUTAGE_PAUSE_MILLIS = 1_000;

    private final Worker worker;
    private final Claim claim;
    private final Journal journal;
    private final RunStrand strand;

    /** The state for the step or await in hand; null if that is the one that the run was loaded at. */
    private byte @Nullable [] unwritten;

    private Execution(Worker worker, Claim claim, Journal journal, RunStrand strand) {
        this.worker = worker;
        this.claim = claim;
        this.journal = journal;
        this.strand = strand;
    }

    @Suspends
    static void run(Worker worker, Claim claim, Journal journal, Registration workflow) {
        RunStrand strand;
        try {
            strand = worker.codec.loadRun(claim.lease().id(), claim.state());
        } catch (RuntimeException | Error e) {
            stick(claim, journal, e);
            return;
        }
        try {
            new Execution(worker, claim, journal, strand).drive(workflow);
        } catch (Cancelled closing) {
            throw closing;
        } catch (Refusal refusal) {
            fail(claim, journal, refusal);
        } catch (RuntimeException | Error e) {
            fail(claim, journal, e);
        }
    }

    @Suspends
    private static void stick(Claim claim, Journal journal, Throwable failure) {
        ThrottledLog.LOG.log(
                Level.WARNING, "Run " + claim.lease().id() + " is stuck. " + ErrorText.cannot("load", failure));
        journal.abandon(Status.STUCK, 0, ErrorText.cannot("load", failure));
    }

    @Suspends
    private static void fail(Claim claim, Journal journal, Throwable failure) {
        ThrottledLog.LOG.log(Level.WARNING, "Run " + claim.lease().id() + " failed: " + failure);
        journal.abandon(
                Status.FAILED,
                0,
                failure instanceof Refusal ? ErrorText.cannot("save", failure) : ErrorText.trace(failure));
    }

    @Suspends
    private void drive(Registration workflow) {
        boolean going = true;
        if (strand.loadedAs.equals(RunStrand.SLEEPING) && !cancelled() && isEarly()) {
            journal.park(null, claim.deadline(), null, null, null);
            going = false;
        }
        for (int served = 1; going && !worker.isClosed(); served++) {
            Request request = strand.advance(workflow);
            if (request instanceof Request.Checkpoint) {
                unwritten = strand.save(RunStrand.BEFORE, null);
                journal.begin(strand.place());
            } else if (request instanceof Request.Step step) {
                going = step(step);
            } else if (request instanceof Request.Await await) {
                going = await(await);
            } else if (request instanceof Request.Transaction transaction) {
                going = transact(transaction);
            } else if (request instanceof Request.Sleep sleep) {
                journal.begin(strand.place());
                going = cancelled() || park(strand.save(RunStrand.SLEEPING, null), sleep.millis());
            } else {
                finish(workflow.keepsResult());
                going = false;
            }
            if (served % TURN == 0) {
                Weft.yieldNow();
            }
        }
    }

    @Suspends
    private boolean park(byte[] state, long millis) {
        journal.park(state, null, millis, null, null);
        return false;
    }

    /** Whether the wait that the run was loaded in has time to go. */
    private boolean isEarly() {
        return claim.deadline() != null && claim.now() < claim.deadline();
    }

    private boolean cancelled() {
        boolean pending = journal.takeCancellation();
        if (pending) {
            strand.fail(new Cancelled());
        }
        return pending;
    }

    @Suspends
    private boolean step(Request.Step step) {
        byte[] state = unwritten;
        // One that was loaded with no deadline was in flight, and may have had its effect. It is finished even if the
        // run has been cancelled, so that the code learns what there is to undo.
        if (state != null || claim.deadline() != null) {
            if (state == null && cancelled()) {
                return true;
            }
            if (worker.isDraining() || (state == null && isEarly())) {
                journal.park(state, state == null ? claim.deadline() : null, 0L, null, null);
                return false;
            }
            if (!journal.commit(state)) {
                return false;
            }
            if (cancelled()) {
                return true;
            }
        }
        try {
            strand.answer(step.body().run(journal.key()));
        } catch (Throwable thrown) {
            Optional<Duration> delay = thrown instanceof Exception exception && !worker.isClosed()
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
        byte[] state = unwritten;
        if (cancelled()) {
            return true;
        }
        // The code may have lost its timeout since the run was stored.
        Long deadline = state == null && await.timeoutMillis() != null ? claim.deadline() : null;
        Optional<Signal> signal = journal.oldestSignal(await.name(), deadline);
        if (signal.isEmpty()) {
            if (deadline != null && !isEarly()) {
                strand.answer(null);
                return true;
            }
            journal.park(state, deadline, await.timeoutMillis(), await.name(), null);
            return false;
        }
        if (state != null && !journal.commit(state)) {
            return false;
        }
        Object payload;
        try {
            payload = worker.codec.loadSignal(signal.get());
        } catch (Refusal refusal) {
            stick(claim, journal, refusal);
            return false;
        }
        journal.consume(signal.get());
        if (MethodType.methodType(await.type()).wrap().returnType().isInstance(payload)) {
            strand.answer(payload);
        } else {
            strand.fail(new ClassCastException("The signal \"" + await.name() + "\" carries a "
                    + (payload == null ? null : payload.getClass().getName()) + ", not a "
                    + await.type().getName()));
        }
        return true;
    }

    @Suspends
    private boolean transact(Request.Transaction transaction) {
        journal.begin(strand.place());
        if (!journal.refresh()) {
            return false;
        }
        if (cancelled()) {
            return true;
        }
        try {
            boolean held = journal.transact(connection -> {
                Object result = runBody(transaction.body(), connection);
                strand.answer(result);
                return strand.save(RunStrand.COMMITTED, result);
            });
            if (held && worker.isDraining()) {
                journal.leave(Status.READY, null, null);
                return false;
            }
            return held;
        } catch (SQLException | Thrown failure) {
            SQLException outage = transientCause(failure);
            if (outage == null) {
                strand.fail(failure instanceof Thrown wrapper ? wrapper.thrown : failure);
                return true;
            }
            // It may or may not have committed. The row knows, so the run is loaded again.
            boolean conflict = String.valueOf(outage.getSQLState()).startsWith("40");
            worker.log.report("Run " + claim.lease().id() + " goes back to its last checkpoint", outage);
            journal.abandon(
                    Status.READY, conflict ? CONFLICT_PAUSE_MILLIS : OUTAGE_PAUSE_MILLIS, ErrorText.trace(outage));
            return false;
        }
    }

    private static @Nullable Object runBody(Request.TransactionBody body, Connection connection) {
        try {
            return body.run(connection);
        } catch (Throwable thrown) {
            throw new Thrown(thrown);
        }
    }

    /** Libraries wrap an {@code SQLException}; and one that the body made up itself has no state. */
    private @Nullable SQLException transientCause(Throwable failure) {
        Throwable each = failure;
        for (int depth = 0; each != null && depth < 16; depth++, each = each.getCause()) {
            if (each instanceof SQLException sql
                    && (depth == 0 || sql.getSQLState() != null || sql.getErrorCode() != 0)
                    && worker.database.isTransient(sql)) {
                return sql;
            }
        }
        return null;
    }

    @Suspends
    private void finish(boolean keepsResult) {
        Object result;
        try {
            result = strand.takeObject();
        } catch (Throwable thrown) {
            if (thrown instanceof Cancelled && journal.wasCancelled()) {
                journal.leave(
                        Status.CANCELLED, null, thrown.getSuppressed().length == 0 ? null : ErrorText.trace(thrown));
            } else {
                fail(claim, journal, thrown);
            }
            return;
        }
        journal.leave(Status.DONE, worker.codec.saveResult(keepsResult ? result : null), null);
    }
}
