package dev.weft.durable.stack;

import dev.weft.durable.format.Outline;
import dev.weft.durable.reflect.Reflection;
import dev.weft.durable.runtime.Resumable;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Point;
import dev.weft.runtime.Values;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable or a loop at one {@link Place}. {@link Resumable.Kind} says what its values are.
 *
 * @param type as snapshots spell it
 * @param boxed the class that its values have
 * @param needed whether the code may read it before it assigns it again
 */
record Slot(
        Resumable.Kind kind,
        String name,
        String type,
        Class<?> erased,
        Class<?> boxed,
        List<Point.Value> values,
        boolean needed) {
    static Slot of(Resumable.Local local, Class<?> erased) {
        List<String> descriptors = switch (local.kind()) {
            case VARIABLE -> List.of(local.descriptor());
            case ARRAY_LOOP -> List.of(local.descriptor(), "I", "I");
            case ITERABLE_LOOP -> List.of("Ljava/util/Iterator;", "Ljava/lang/Object;", "I");
        };
        List<Point.Value> values = new ArrayList<>();
        for (int field : local.fields()) {
            values.add(new Point.Value(Point.Role.LOCAL, field, descriptors.get(values.size()), local.name()));
        }
        Class<?> stored = local.kind() == Resumable.Kind.ITERABLE_LOOP ? Collection.class : erased;
        return new Slot(
                local.kind(), local.name(), local.type(), stored, Reflection.boxed(stored), values, local.needed());
    }

    /** What a snapshot stores for it. A loop has its source, its count, and any static array that the source copies. */
    List<Outline.Variable> variables() {
        Outline.Variable own = new Outline.Variable(name, type, needed);
        return isLoop()
                ? List.of(
                        own,
                        new Outline.Variable(name + LoopPositions.TAKEN, "int", false),
                        new Outline.Variable(name + LoopPositions.ORIGINAL, type, false))
                : List.of(own);
    }

    boolean isLoop() {
        return kind != Resumable.Kind.VARIABLE;
    }

    @Nullable
    Object get(Frame frame, int part) {
        return Values.get(frame, values.get(part));
    }

    void set(Frame frame, int part, @Nullable Object value) {
        Values.set(frame, values.get(part), value);
    }
}
