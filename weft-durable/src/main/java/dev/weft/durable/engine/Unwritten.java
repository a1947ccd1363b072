package dev.weft.durable.engine;

import dev.weft.durable.RunEvent;
import dev.weft.durable.store.Rows.NewRun;
import dev.weft.durable.store.Values.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a run has done since its last checkpoint, which the next one is to record. Its steps' threads may add values. */
final class Unwritten {
    final List<RunEvent> events = new ArrayList<>();
    List<NewRun> children = List.of();
    boolean dropsStepValues;

    /** The signal that it has taken. */
    @Nullable
    Long consumed;

    private final List<Value> values = new ArrayList<>();

    synchronized void put(Value value) {
        forget(value);
        values.add(value);
    }

    /** Drops any earlier value of this name. */
    synchronized void forget(Value value) {
        values.removeIf(old -> old.kind() == value.kind() && old.name().equals(value.name()));
    }

    synchronized List<Value> values() {
        return List.copyOf(values);
    }

    Unwritten copy() {
        Unwritten copy = new Unwritten();
        copy.events.addAll(events);
        copy.children = children;
        copy.dropsStepValues = dropsStepValues;
        copy.consumed = consumed;
        copy.values.addAll(values());
        return copy;
    }
}
