package dev.weft.durable.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.RunListener;
import dev.weft.durable.engine.Request.StepBody;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.store.Columns;
import dev.weft.durable.store.Rows.Wake;
import dev.weft.durable.store.Values;
import dev.weft.durable.store.Values.Value;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Serves a run's steps: commits the intent, makes an attempt, and parks the run before a retry. Steps that are taken
 * together go in rounds, each of which is one attempt at all those that have no result yet.
 */
final class Steps {
    /** What became of a step before its body could begin. */
    private enum Intent {
        COMMITTED,
        CANCELLED,
        LET_GO
    }

    /** What an attempt returned or threw. */
    record Outcome(@Nullable Object result, @Nullable Throwable thrown) {
        @Suspends
        static Outcome of(StepBody body, String key) {
            try {
                return new Outcome(body.run(key), null);
            } catch (Throwable thrown) {
                return new Outcome(null, thrown);
            }
        }
    }

    private final ClaimedRun run;
    private final Journal journal;

    Steps(ClaimedRun run) {
        this.run = run;
        this.journal = run.journal;
    }

    @Suspends
    boolean take(Request.Step step) {
        Intent intent = commitIntent();
        if (intent != Intent.COMMITTED) {
            return intent == Intent.CANCELLED;
        }
        long began = journal.now();
        Outcome outcome = attempt(journal.key(), step.timeout(), step.body());
        if (outcome.thrown != null) {
            return fail(outcome.thrown, delayAfter(step.policy(), outcome.thrown), began);
        }
        journal.record(Kind.STEP, journal.attempts + 1, began, "");
        run.strand.answer(outcome.result);
        return true;
    }

    @Suspends
    private Intent commitIntent() {
        byte[] state = run.before;
        journal.hasStepValues |= state == null;
        // One that was loaded with no deadline was in flight, and may have had its effect. It is finished even if the
        // run has been cancelled, so that the code learns what there is to undo.
        if (state == null && run.claim.deadline() == null) {
            return Intent.COMMITTED;
        }
        if (!journal.isCancelling()) {
            if ((state == null && run.isEarly()) || run.mustYield()) {
                journal.park(state, Wake.until(state == null ? run.claim.deadline() : null, 0L), null);
                return Intent.LET_GO;
            }
            if (!journal.commit(state)) {
                return Intent.LET_GO;
            }
            if (!journal.isCancelling()) {
                return Intent.COMMITTED;
            }
            state = null;
        }
        return run.cancelAt(state) ? Intent.CANCELLED : Intent.LET_GO;
    }

    @Suspends
    private Outcome attempt(String key, @Nullable Duration timeout, StepBody body) {
        run.link.enter(key);
        try {
            return timeout == null ? observe(key, body) : withTimeout(key, timeout, body);
        } finally {
            run.link.leave(key);
        }
    }

    @Suspends
    private Outcome observe(String key, StepBody body) {
        Listeners listeners = run.worker.listeners;
        if (listeners.isEmpty()) {
            return Outcome.of(body, key);
        }
        return listeners.around(
                new RunListener.Attempt(run.id(), run.claim.workflow(), journal.place(), key, journal.attempts + 1),
                body);
    }

    /** The body gets a thread, which can be interrupted. It is not waited for once the time is up, since it may ignore that. */
    @Suspends
    private Outcome withTimeout(String key, Duration timeout, StepBody body) {
        Task<Outcome> task = run.worker.places.detach(() ->
                observe(key, given -> Weft.blocking(() -> run.link.runAbandonable(given, body))));
        try {
            return Weft.timeout(timeout, () -> task.await());
        } catch (TimedOutException late) {
            return new Outcome(null, late);
        } finally {
            task.cancel();
        }
    }

    /** How long to pause before another attempt, if there is to be one. */
    private Optional<Duration> delayAfter(RetryPolicy policy, Throwable thrown) {
        return thrown instanceof Exception exception && !run.isRevoked()
                ? policy.delayAfter(journal.attempts + 1, exception)
                : Optional.empty();
    }

    @Suspends
    private boolean fail(Throwable thrown, Optional<Duration> delay, long began) {
        journal.stepThrew = true;
        String error = ErrorText.trace(thrown);
        journal.record(Kind.STEP_FAILED, journal.attempts + 1, began, ErrorText.headline(error));
        if (delay.isEmpty()) {
            run.strand.fail(thrown);
            return true;
        }
        journal.attempts++;
        journal.park(null, Wake.until(null, Columns.millis(delay.get(), "delay")), error);
        return false;
    }

    @Suspends
    boolean takeAll(Request.StepAll steps) {
        Value inputs;
        try {
            inputs = new Value(Values.Kind.STEP, "inputs " + journal.key(), save(steps.inputs(), "the inputs"));
        } catch (RuntimeException | Error unsaved) {
            journal.commitIdle(run.before); // So that a retry begins here, and not at the step before.
            throw unsaved;
        }
        if (run.before != null) {
            journal.put(inputs);
            journal.hasStepValues = true;
        }
        Intent intent = commitIntent();
        if (intent != Intent.COMMITTED) {
            return intent == Intent.CANCELLED;
        }
        Map<String, byte[]> stored = run.before != null
                ? Map.of()
                : journal.persist(() -> run.worker.store.values.all(run.id(), Values.Kind.STEP));
        Round round;
        try {
            // Results are stored by position, so the first inputs stand even if the arguments now give others.
            byte[] first = stored.getOrDefault(inputs.name(), inputs.bytes());
            round = new Round(
                    steps,
                    Arrays.equals(first, inputs.bytes())
                            ? steps.inputs()
                            : (List<?>) requireNonNull(run.worker.codec.loadValue(first)),
                    stored);
        } catch (Throwable failure) {
            ClaimedRun.markStuck(run.claim, journal, failure);
            return false;
        }
        return round.take();
    }

    private byte[] save(@Nullable Object value, String what) {
        try {
            return run.worker.codec.saveResult(value);
        } catch (Refusal refusal) {
            throw refusal.at(journal.place() + ", " + what);
        }
    }

    /** One attempt at each of the steps that have no result. Each result is committed as soon as there is one. */
    private final class Round {
        private final Request.StepAll steps;
        private final List<?> inputs;
        private final @Nullable Object[] results;
        private final Queue<Integer> waiting = new ConcurrentLinkedQueue<>();

        // The round's monitor guards these four until its tasks have ended.
        private final SortedMap<Integer, Throwable> finalFailures = new TreeMap<>();
        private final SortedMap<Integer, Throwable> retriedFailures = new TreeMap<>();
        private Duration longestDelay = Duration.ZERO;
        private @Nullable RuntimeException unsaved;

        private volatile boolean stopped;
        private volatile boolean lost;
        private volatile boolean progressed;

        Round(Request.StepAll steps, List<?> inputs, Map<String, byte[]> stored) {
            this.steps = steps;
            this.inputs = inputs;
            this.results = new Object[inputs.size()];
            for (int i = 0; i < results.length; i++) {
                byte[] result = stored.get("result " + key(i));
                if (result == null) {
                    waiting.add(i);
                } else {
                    results[i] = run.worker.codec.loadValue(result);
                }
            }
        }

        private String key(int index) {
            return journal.key() + "-" + index;
        }

        @Suspends
        boolean take() {
            long began = journal.now();
            int tasks = Math.min(steps.parallelism(), waiting.size());
            Weft.scope(scope -> {
                for (int i = 0; i < tasks; i++) {
                    scope.launch(() -> work());
                }
            });
            if (unsaved != null) {
                throw unsaved;
            } else if (lost || run.isRevoked()) {
                return false;
            } else if (!finalFailures.isEmpty()) {
                return fail(finalFailures.values().iterator().next(), Optional.empty(), began);
            } else if (!waiting.isEmpty()) {
                journal.handBack();
                return false;
            } else if (!retriedFailures.isEmpty()) {
                return fail(retriedFailures.values().iterator().next(), Optional.of(longestDelay), began);
            }
            journal.record(Kind.STEP, journal.attempts + 1, began, results.length + " at once");
            run.strand.answer(Arrays.stream(results).toList());
            return true;
        }

        @Suspends
        private void work() {
            for (Integer next; !stopped && !run.isRevoked() && (next = waiting.poll()) != null; ) {
                Outcome outcome =
                        attempt(key(next), steps.timeout(), steps.bodies().apply(inputs.get(next)));
                try {
                    if (outcome.thrown == null) {
                        keep(next, outcome.result);
                    } else {
                        note(next, outcome.thrown);
                    }
                } catch (RuntimeException failure) { // Letting it out would cancel the steps that are in flight.
                    stopWith(failure);
                }
                if (!waiting.isEmpty() && run.mustYield()) {
                    stopped = true;
                }
            }
        }

        @Suspends
        private void keep(int index, @Nullable Object result) {
            results[index] = result;
            Value value = new Value(Values.Kind.STEP, "result " + key(index), save(result, "a result"));
            if (!journal.persist(() -> journal.putNow(value))) {
                lost = true;
                stopped = true;
            } else if (!progressed && run.claim.deaths().lapses() > 0) {
                progressed = true;
                journal.persist(() -> run.worker.store.leases.markProgress(run.claim.lease()));
            }
        }

        private synchronized void note(int index, Throwable thrown) {
            Optional<Duration> delay = delayAfter(steps.policy(), thrown);
            if (delay.isEmpty()) {
                finalFailures.put(index, thrown);
                stopped = true;
            } else {
                retriedFailures.put(index, thrown);
                longestDelay = Collections.max(List.of(longestDelay, delay.get()));
            }
        }

        private synchronized void stopWith(RuntimeException failure) {
            unsaved = failure;
            stopped = true;
        }
    }
}
