package dev.weft.durable.engine;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.Status;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * A run that is in memory, and what the classes that serve its requests have in common. Each of their methods either
 * answers the strand and returns true, or is done with the run and returns false.
 */
final class ClaimedRun {
    final Worker worker;
    final Claim claim;
    final Journal journal;
    final RunLink link;
    final RunStrand strand;

    /** The state from before the call that is being served; null if that is the call that the run was loaded at. */
    byte @Nullable [] before;

    ClaimedRun(Worker worker, Claim claim, Journal journal, RunLink link, RunStrand strand) {
        this.worker = worker;
        this.claim = claim;
        this.journal = journal;
        this.link = link;
        this.strand = strand;
        link.attach(worker, journal);
    }

    String id() {
        return claim.lease().id();
    }

    /** Whether the worker has let the run go, after which none of its code may run. */
    boolean isRevoked() {
        return journal.revoked || worker.isClosed();
    }

    /** Whether the wait that the run was loaded in has time to go. */
    boolean isEarly() {
        return claim.deadline() != null && claim.now() < claim.deadline();
    }

    /** Whether the run should give up its place. If so, the caller must do that. */
    boolean mustYield() {
        return worker.places.wantsBack(claim.workflow(), journal.now() - claim.now());
    }

    /**
     * Throws the cancellation at the current call. The call is stored first as not begun, with the cancellation still to
     * be delivered, so that the same happens again if the handler fails or its worker dies.
     */
    @Suspends
    boolean cancelAt(byte @Nullable [] state) {
        boolean held = journal.commitIdle(state);
        if (held) {
            throwCancelled();
        }
        return held;
    }

    void throwCancelled() {
        journal.takeCancellation();
        strand.fail(new Cancelled());
    }

    @Suspends
    static void markStuck(Claim claim, Journal journal, Throwable failure) {
        String error = ErrorText.cannot("load", failure);
        journal.record(Kind.STUCK, ErrorText.headline(error));
        journal.abandon(Status.STUCK, 0, error);
        warn(claim, "is stuck. " + error);
    }

    static void warn(Claim claim, String news) {
        ThrottledLog.LOG.log(Level.WARNING, "Run " + claim.lease().id() + " " + ErrorText.headline(news));
    }
}
