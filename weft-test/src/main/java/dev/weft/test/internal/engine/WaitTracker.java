package dev.weft.test.internal.engine;

import dev.weft.Task;
import dev.weft.internal.env.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A simulation's live tasks and off-thread turns, and who could end the wait of each. It keeps count as they change, so that
 * deciding whether time may jump takes no search. It is under the environment's lock.
 */
final class WaitTracker {
    private static final class Entry {
        Reach reach = Reach.INSIDE;

        /** Turns submitted and not finished. Another thread may submit the next before this one has finished. */
        int turns;

        /** Whether it is an off-thread turn that is running. */
        boolean away;
    }

    /** In the order that they came, which the seed fixes. */
    private final Map<Object, Entry> entries = new LinkedHashMap<>();

    /** Promises whose waits something outside could end. They belong to no scope, so nothing waits for them to end. */
    private final Map<Object, Entry> promises = new HashMap<>();

    private final int[] counts = new int[Reach.values().length];
    private int away;

    /** Notes that a task or an off-thread turn no longer waits. */
    void queue(Object member) {
        Entry entry = entryOf(member);
        entry.turns++;
        update(entry, Reach.INSIDE, false);
    }

    /** Notes that a turn of a task is over. Returns true if no other has been submitted. */
    boolean dequeue(Task<?> task) {
        return --entryOf(task).turns == 0;
    }

    void begin(OffThreadTurn offThreadTurn) {
        update(entryOf(offThreadTurn), Reach.INSIDE, true);
    }

    void await(Object member, Reach reach) {
        update(entryOf(member), reach, false);
    }

    void awaitAsPromise(Object promise, Reach reach) {
        update(promises.computeIfAbsent(promise, key -> new Entry()), reach, false);
        if (reach == Reach.INSIDE) {
            promises.remove(promise);
        }
    }

    void remove(Object member) {
        update(entryOf(member), Reach.INSIDE, false);
        entries.remove(member);
    }

    private Entry entryOf(Object member) {
        return entries.computeIfAbsent(member, key -> new Entry());
    }

    @SuppressWarnings("EnumOrdinal")
    private void update(Entry entry, Reach reach, boolean isAway) {
        counts[entry.reach.ordinal()]--;
        counts[reach.ordinal()]++;
        away += Boolean.compare(isAway, entry.away);
        entry.reach = reach;
        entry.away = isAway;
    }

    /** Whether anything waits with this reach, which is not {@link Reach#INSIDE}. */
    @SuppressWarnings("EnumOrdinal")
    boolean any(Reach reach) {
        return counts[reach.ordinal()] > 0;
    }

    int countAway() {
        return away;
    }

    int size() {
        return entries.size();
    }

    List<Task<?>> tasks() {
        List<Task<?>> tasks = new ArrayList<>();
        for (Object member : entries.keySet()) {
            if (member instanceof Task<?> task) {
                tasks.add(task);
            }
        }
        return tasks;
    }
}
