package dev.weft.durable.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.Suspends;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.engine.Request.ChildEnds;
import dev.weft.durable.engine.Request.Option;
import dev.weft.durable.engine.Request.SignalArrives;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.store.Rows.Counters;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Rows.Wake;
import dev.weft.durable.store.Store;
import java.lang.invoke.MethodType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves one wait for signals or children. It looks for what is awaited, and parks the run if that is not there.
 *
 * <p>No wake-up is lost, because the run's counters are always read before it looks, and the checkpoint compares them
 * with the row's. A parent that awaits many children is woken when that many more are done, and not once for each.
 */
final class Waits {
    private static final int NAMES_IN_HISTORY = 5;

    /** Something awaited that has happened: a signal, or else the end of a child. */
    private record Arrival(
            Option option,
            long time,
            @Nullable Signal signal,
            @Nullable Summary child) {}

    private final ClaimedRun run;
    private final Journal journal;
    private final Store store;

    /** The state to store, until it has been. */
    private byte @Nullable [] state;

    Waits(ClaimedRun run) {
        this.run = run;
        this.journal = run.journal;
        this.store = run.worker.store;
        this.state = run.before;
    }

    @Suspends
    boolean await(Request.Await await) {
        if (journal.isCancelling()) {
            return run.cancelAt(state);
        }
        Request.Timeout timeout = await.timeout();
        // The code may have lost its timeout since the run was stored.
        Long deadline = state == null && timeout != null ? run.claim.deadline() : null;
        List<String> ids = await.options().stream()
                .flatMap(option -> option instanceof ChildEnds child ? Stream.of(child.id()) : Stream.empty())
                .toList();
        for (boolean setAside = false; ; setAside = true) {
            Map<String, Summary> children = children(ids, false);
            if (children == null) {
                return refuseStranger();
            }
            Arrival first = first(await.options(), children, deadline);
            if (first == null && timeout != null && deadline != null && !run.isEarly()) {
                journal.record(Kind.TIMED_OUT, "");
                return answer(timeout, null);
            }
            if (first == null) {
                boolean oneSignal = ids.isEmpty() && await.options().size() == (timeout == null ? 1 : 2);
                park(
                        describe(await.options()),
                        oneSignal && await.options().get(0) instanceof SignalArrives only ? only.name() : "",
                        deadline,
                        timeout == null ? null : timeout.millis(),
                        ids.isEmpty() ? 0 : 1);
                return false;
            }
            if (first.child != null) {
                return join(
                        List.of(first.child), results -> first.option.answer().apply(results.get(0)));
            }
            Signal signal = requireNonNull(first.signal);
            Class<?> type = ((SignalArrives) first.option).type();
            if (!commit()) {
                return false;
            }
            Object payload;
            try {
                payload = run.worker.codec.loadSignal(signal);
            } catch (Throwable failure) {
                ClaimedRun.markStuck(run.claim, journal, failure);
                return false;
            }
            if (MethodType.methodType(type).wrap().returnType().isInstance(payload)) {
                journal.consume(signal);
                journal.record(Kind.SIGNAL, 0, signal.sent(), signal.name());
                return answer(first.option, payload);
            }
            journal.persist(() -> store.signals.setAside(signal, type.getName()));
            String news = "a signal \"" + signal.name() + "\", which does not carry a " + type.getName();
            if (!setAside) {
                journal.record(Kind.SIGNAL_SET_ASIDE, news);
            }
            ClaimedRun.warn(run.claim, "set aside " + news);
        }
    }

    /** The earliest that came before the deadline, so that the choice does not depend on when a worker looks. */
    @Suspends
    private @Nullable Arrival first(List<Option> options, Map<String, Summary> children, @Nullable Long deadline) {
        Arrival first = null;
        for (Option option : options) {
            Arrival arrival = null;
            if (option instanceof SignalArrives wanted) {
                Optional<Signal> oldest = journal.persist(() -> store.signals.oldest(
                        run.id(), wanted.name(), wanted.type().getName(), deadline, journal.consumed()));
                arrival = oldest.map(signal -> new Arrival(option, signal.sent(), signal, null))
                        .orElse(null);
            } else if (option instanceof ChildEnds wanted) {
                Summary child = requireNonNull(children.get(wanted.id()));
                if (Endings.hasEnded(child) && (deadline == null || child.updated() < deadline)) {
                    arrival = new Arrival(option, child.updated(), null, child);
                }
            }
            if (arrival != null && (first == null || isBefore(arrival, first))) {
                first = arrival;
            }
        }
        return first;
    }

    private static boolean isBefore(Arrival one, Arrival other) {
        return (one.signal != null && other.signal != null)
                ? one.signal.sequence() < other.signal.sequence()
                : one.time < other.time;
    }

    @Suspends
    boolean joinAll(List<String> ids) {
        if (journal.isCancelling()) {
            return run.cancelAt(state);
        }
        Map<String, Summary> children = children(ids, false);
        if (children == null) {
            return refuseStranger();
        }
        List<Summary> inOrder = ids.stream().map(children::get).toList();
        Optional<Summary> failed = inOrder.stream()
                .filter(child -> Endings.hasEnded(child) && child.status() != Status.DONE)
                .min(Comparator.comparingLong(Summary::updated));
        long unfinished = children.values().stream()
                .filter(child -> !Endings.hasEnded(child))
                .count();
        if (failed.isEmpty() && unfinished > 0) {
            park(unfinished + " of " + children.size() + " children", "", null, null, unfinished);
            return false;
        }
        return join(failed.map(List::of).orElse(inOrder), results -> results);
    }

    /** Answers with the results of children that are done, or throws the failure of the only one if it is not. */
    @Suspends
    private boolean join(List<Summary> ended, Function<List<?>, @Nullable Object> answer) {
        boolean failed = !ended.isEmpty() && ended.get(0).status() != Status.DONE;
        boolean held = (state == null && failed) ? journal.refresh() : commit();
        if (!held) {
            return false;
        }
        if (failed && journal.isCancelling()) {
            return run.cancelAt(null); // That may be why the child has ended.
        }
        if (failed) {
            RuntimeException failure = Endings.failureOf(ended.get(0));
            journal.record(Kind.CHILD_FAILED, ErrorText.headline(failure.getMessage()));
            run.strand.fail(failure);
            return true;
        }
        List<String> ids = ended.stream().map(Summary::id).toList();
        Map<String, Summary> done = children(ids, true);
        if (done == null || done.values().stream().anyMatch(child -> child.status() != Status.DONE)) {
            // One has just been restarted, so the run looks again. A checkpoint would replace the wait's deadline.
            journal.abandon(Status.READY, 0, null);
            return false;
        }
        List<?> results;
        try {
            results = ids.stream().map(done::get).map(this::resultOf).toList();
        } catch (Throwable failure) {
            ClaimedRun.markStuck(run.claim, journal, failure);
            return false;
        }
        journal.record(Kind.JOINED, ids.size() == 1 ? ids.get(0) : ids.size() + " children");
        return answer(() -> answer.apply(results));
    }

    private @Nullable Object resultOf(Summary child) {
        try {
            return run.worker.codec.loadValue(child.state());
        } catch (Refusal refusal) {
            throw refusal.at("the result of the child " + child.id());
        }
    }

    /** The children by id, or null if one of them is not this run's. */
    @Suspends
    private @Nullable Map<String, Summary> children(List<String> ids, boolean withResults) {
        Map<String, Summary> children = new HashMap<>();
        for (Summary child : journal.persist(() -> store.runs.findAll(ids, withResults))) {
            if (run.id().equals(child.parent())) {
                children.put(child.id(), child);
            }
        }
        return children.keySet().containsAll(ids) ? children : null;
    }

    /** Only a child's own parent is woken when it ends. */
    @Suspends
    private boolean refuseStranger() {
        boolean held = commit();
        run.strand.fail(new IllegalArgumentException(
                "Run " + run.id() + " can wait only for the children that it has spawned itself"));
        return held;
    }

    /** Stores the run at this call, unless it is stored there. */
    @Suspends
    private boolean commit() {
        byte[] unstored = state;
        state = null;
        return unstored == null || journal.commit(unstored);
    }

    @Suspends
    private void park(String what, String signal, @Nullable Long deadline, @Nullable Long delay, long children) {
        if (run.before != null) {
            journal.record(Kind.WAITING, "for " + what);
        }
        Counters seen = journal.counters();
        Long childrenDone = children == 0 ? null : seen.childrenDone() + children;
        journal.park(state, new Wake(deadline, delay, signal, seen.signals(), childrenDone), null);
    }

    private static String describe(List<Option> options) {
        return options.stream().limit(NAMES_IN_HISTORY).map(Waits::describe).collect(Collectors.joining(" or "))
                + (options.size() > NAMES_IN_HISTORY ? " or " + (options.size() - NAMES_IN_HISTORY) + " more" : "");
    }

    private static String describe(Option option) {
        if (option instanceof SignalArrives signal) {
            return "the signal \"" + signal.name() + "\"";
        }
        return option instanceof ChildEnds child ? "the child " + child.id() : "a timeout";
    }

    private boolean answer(Option option, @Nullable Object value) {
        return answer(() -> option.answer().apply(value));
    }

    private boolean answer(Supplier<@Nullable Object> handler) {
        try {
            run.strand.answer(handler.get());
        } catch (Throwable thrown) {
            run.strand.fail(thrown);
        }
        return true;
    }
}
