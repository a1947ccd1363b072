package dev.weft.durable.engine;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.store.Rows.Backlog;
import dev.weft.durable.store.Rows.Claim;
import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Wake;
import dev.weft.durable.store.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Takes one claimed run from its checkpoint until it waits, ends, or is lost to another worker.
 *
 * <p>A step or a wait for signals or children is stored as it was before its arguments, and a loaded run makes that call
 * again. So is a transaction or a spawn that did not commit. A sleep, and a transaction or a spawn that has committed, are
 * stored inside the call, and a loaded run goes on after it. A call that throws into the run is stored first, so a run
 * that then fails is retried from that call.
 */
final class Execution {
    private static final int REQUESTS_PER_TURN = 32;

    private final ClaimedRun run;
    private final Journal journal;
    private final RunStrand strand;

    private Execution(ClaimedRun run) {
        this.run = run;
        this.journal = run.journal;
        this.strand = run.strand;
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
        byte[] state = journal.load();
        RunLink link = new RunLink(claim.lease().id(), worker.codec);
        RunStrand strand;
        try {
            strand = worker.codec.loadRun(link, state);
        } catch (Throwable failure) {
            ClaimedRun.markStuck(claim, journal, failure);
            return;
        }
        try {
            new Execution(new ClaimedRun(worker, claim, journal, link, strand)).drive(workflow);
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
    private static void fail(Claim claim, Journal journal, String error) {
        journal.fail(error);
        ClaimedRun.warn(claim, "failed: " + error);
    }

    @Suspends
    private void drive(Registration workflow) {
        if (strand.loadedAs.equals(RunStrand.NEW)) {
            noteStart();
        } else if (strand.loadedAs.equals(RunStrand.SLEEPING)) {
            if (journal.isCancelling()) {
                run.throwCancelled();
            } else if (run.isEarly()) {
                journal.park(null, Wake.until(run.claim.deadline(), null), null);
                return;
            }
        }
        Steps steps = new Steps(run);
        boolean going = true;
        for (int served = 1; going && !run.isRevoked(); served++) {
            Request request = strand.advance(workflow);
            if (request instanceof Request.Checkpoint) {
                run.before = strand.save(RunStrand.BEFORE, null);
                journal.begin(strand.place());
            } else if (request instanceof Request.Step step) {
                going = steps.take(step);
            } else if (request instanceof Request.StepAll all) {
                going = steps.takeAll(all);
            } else if (request instanceof Request.Await await) {
                going = new Waits(run).await(await);
            } else if (request instanceof Request.JoinAll join) {
                going = new Waits(run).joinAll(join.children());
            } else if (request instanceof Request.Transaction transaction) {
                going = new Transactions(run).transact(transaction);
            } else if (request instanceof Request.Spawn spawn) {
                going = spawn(spawn);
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

    /** The first checkpoint replaces the input, so it must keep a copy unless the row has one. */
    private void noteStart() {
        Claim claim = run.claim;
        long due = Math.max(claim.updated(), Objects.requireNonNullElse(claim.deadline(), 0L));
        journal.record(Kind.STARTED, 0, due, "");
        if (!claim.hasInput()) {
            journal.put(new Values.Value(Values.Kind.INPUT, "", claim.state()));
        }
    }

    @Suspends
    private boolean sleep(Request.Sleep sleep) {
        journal.begin(strand.place());
        byte[] state = strand.save(RunStrand.SLEEPING, null);
        if (journal.isCancelling()) {
            return run.cancelAt(state);
        }
        journal.record(Kind.SLEEPING, "for " + Duration.ofMillis(sleep.millis()));
        journal.park(state, Wake.until(null, sleep.millis()), null);
        return false;
    }

    @Suspends
    private boolean spawn(Request.Spawn spawn) {
        if (journal.isCancelling()) {
            return run.cancelAt(run.before);
        }
        List<NewRun> children;
        Object answer;
        byte[] state;
        try {
            children = children(spawn);
            answer = spawn.answer().apply(children.stream().map(NewRun::id).toList());
            state = strand.save(RunStrand.COMMITTED, answer);
        } catch (RuntimeException | Error unsaved) {
            journal.commit(run.before);
            throw unsaved;
        }
        journal.spawn(children);
        journal.record(
                Kind.SPAWNED,
                spawn.workflow() + ": "
                        + (children.size() == 1 ? children.get(0).id() : children.size() + " children"));
        if (!journal.commit(state)) {
            return false;
        }
        run.worker.announceWork();
        strand.answer(answer);
        return true;
    }

    /** Their numbers have the same width, so that they are listed in order. */
    private List<NewRun> children(Request.Spawn spawn) {
        List<NewRun> children = new ArrayList<>();
        int width = Integer.toString(spawn.inputs().size() - 1).length();
        for (Object input : spawn.inputs()) {
            String number = Integer.toString(children.size());
            String id = journal.key() + "-" + "0".repeat(width - number.length()) + number;
            try {
                children.add(new NewRun(id, spawn.workflow(), run.worker.codec.saveInput(input), 0));
            } catch (Refusal refusal) {
                throw refusal.at("the input of a child");
            }
        }
        return children;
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
            journal.end(Status.DONE, run.worker.codec.saveResult(keepsResult ? result : null), null);
        } else if (failure instanceof Cancelled && journal.wasCancelled()) {
            journal.end(Status.CANCELLED, null, failure.getSuppressed().length == 0 ? null : ErrorText.trace(failure));
        } else {
            fail(run.claim, journal, ErrorText.trace(failure));
        }
        if (journal.ended && journal.counters().signals() > 0) {
            Backlog left = journal.persist(() -> run.worker.store.signals.backlogs(List.of(run.id())))
                    .get(run.id());
            if (left != null) {
                ClaimedRun.warn(
                        run.claim,
                        "has ended, and signals that it did not take are kept until it is purged: " + left.signals());
            }
        }
    }
}
