package dev.weft.runtime;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * The reference fields that hold nothing live, at each point of one large method. Such a method saves its locals with code
 * that all its points share, and then clears these, so that its frame keeps no object past the object's last use.
 *
 * <p>That code is outside the method's exception handlers and must not fail, so the table is made when the method is linked.
 */
public final class DeadReferences {
    private final int[][] fieldsByPoint;

    DeadReferences(List<String> points, int references) {
        fieldsByPoint = new int[points.size()][];
        for (int i = 0; i < fieldsByPoint.length; i++) {
            BitSet dead = new BitSet();
            dead.set(0, references);
            for (Point.Value value : Point.parse(points.get(i)).values()) {
                if (Values.isReference(value)) {
                    dead.clear(value.index());
                }
            }
            fieldsByPoint[i] = dead.stream().toArray();
        }
    }

    /** Clears the fields that are dead at the frame's point. */
    public static void clear(Frame frame) {
        for (int field : Objects.requireNonNull(frame.code.deadReferences).fieldsByPoint[frame.point]) {
            Values.setReference(frame, field, null);
        }
    }
}
