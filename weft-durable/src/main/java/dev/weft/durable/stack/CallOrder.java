package dev.weft.durable.stack;

import dev.weft.durable.format.Document.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Works out which calls a stack has passed and which lie ahead, and notices when a deploy has moved one from one side to
 * the other. Calls go by their labels alone, so that moving one into or out of a durable helper is no move. Each call of a
 * helper also counts once for every label within the helper.
 */
final class CallOrder {
    /** Calls that share a label are counted up to this many. Beyond it, the labels of the calls to their helper tell. */
    private static final int MAX_REPEATS = 4;

    private final CallGraph calls;

    CallOrder(CallGraph calls) {
        this.calls = calls;
    }

    Progress progressAt(List<Place> stack) {
        List<String> passed = new ArrayList<>();
        List<String> ahead = new ArrayList<>();
        for (Place here : stack) {
            for (Place other : here.method.places) {
                if (other.leadsTo(here)) {
                    addLabels(other, passed);
                } else if (here.leadsTo(other)) {
                    addLabels(other, ahead);
                }
            }
        }
        return new Progress(capped(passed), capped(ahead));
    }

    private void addLabels(Place call, List<String> labels) {
        labels.add(call.label);
        for (StoredMethod helper : calls.reachableFrom(calls.calleesAt(call))) {
            helper.places.forEach(place -> labels.add(place.label));
        }
    }

    private static List<String> capped(List<String> labels) {
        return new TreeMap<>(counts(labels))
                .entrySet().stream()
                        .flatMap(each ->
                                Collections.nCopies(Math.min(each.getValue(), MAX_REPEATS), each.getKey()).stream())
                        .toList();
    }

    /** Says which call has changed sides, if any has. One that was only added or only removed has not. */
    static Optional<String> move(Progress stored, Progress now) {
        if (stored.equals(now)) {
            return Optional.empty();
        }
        Map<String, Integer> passed = growth(stored.passed(), now.passed());
        Map<String, Integer> ahead = growth(stored.ahead(), now.ahead());
        for (String label : new TreeSet<>(passed.keySet())) {
            int gainedBehind = passed.getOrDefault(label, 0);
            int gainedAhead = ahead.getOrDefault(label, 0);
            if (gainedBehind < 0 && gainedAhead > 0) {
                return Optional.of(
                        "the call \"" + label + "\" was passed and now lies ahead, so it would be made again");
            } else if (gainedBehind > 0 && gainedAhead < 0) {
                return Optional.of("the call \"" + label + "\" lay ahead and now lies behind, so it would be skipped");
            }
        }
        return Optional.empty();
    }

    private static Map<String, Integer> growth(List<String> before, List<String> after) {
        Map<String, Integer> growth = counts(after);
        before.forEach(label -> growth.merge(label, -1, Integer::sum));
        return growth;
    }

    private static Map<String, Integer> counts(List<String> labels) {
        Map<String, Integer> counts = new HashMap<>();
        labels.forEach(label -> counts.merge(label, 1, Integer::sum));
        return counts;
    }
}
