package dev.weft.durable.stack;

import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.GraphWriter;
import dev.weft.durable.values.Omissions;
import dev.weft.runtime.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one snapshot. */
public final class StackWriter {
    private record Suspended(Frame frame, Place place) {}

    private final Catalog catalog;
    private final Omissions omissions;
    private final GraphWriter graph;

    private StackWriter(StackPlan plan, @Nullable Object port, int maxBytes, Omissions omissions) {
        this.catalog = plan.catalog;
        this.omissions = omissions;
        this.graph = new GraphWriter(catalog, port, maxBytes, omissions, plan.expectedSize());
    }

    public static byte[] write(
            Rules rules,
            String kind,
            String state,
            @Nullable Object port,
            @Nullable Frame top,
            @Nullable Object value) {
        List<Suspended> stack = durableFrames(top);
        List<Place> places = new ArrayList<>();
        for (Suspended each : stack) {
            if (!places.contains(each.place)) {
                places.add(each.place);
            }
        }
        StackPlan plan = rules.planFor(new StackPlan.Key(kind, state, places));
        Omissions omissions = new Omissions();
        while (true) {
            int omitted = omissions.count();
            try {
                StackWriter writer = new StackWriter(plan, port, rules.maxBytes(), omissions);
                writer.graph.encoder().begin(plan.outline, stack.size());
                for (Suspended each : stack) {
                    writer.addFrame(each.frame, each.place, places.indexOf(each.place));
                }
                writer.graph.addRoot(value, () -> "the value");
                byte[] bytes = writer.graph.finish();
                plan.noteSize(bytes.length, writer.graph.objectCount());
                return bytes;
            } catch (Refusal refusal) {
                if (omissions.count() == omitted) {
                    throw refusal;
                }
            }
        }
    }

    /** Where a suspended stack is, for lists of runs. */
    public static String place(Frame top) {
        return placeOf(top).title;
    }

    /** Innermost first. The outermost frames are left out if they only pass a result on. */
    private static List<Suspended> durableFrames(@Nullable Frame top) {
        Frame root = null;
        for (Frame frame = top; frame != null; frame = frame.caller()) {
            boolean passes = frame.code().owner() == Boxing.class || StoredMethod.forwards(frame.code());
            root = !passes ? null : root == null ? frame : root;
        }
        if (top != null && top == root) {
            throw notDurable(top);
        }
        List<Suspended> stack = new ArrayList<>();
        for (Frame frame = top; frame != null && frame != root; frame = frame.caller()) {
            stack.add(new Suspended(frame, placeOf(frame)));
        }
        return stack;
    }

    private static Place placeOf(Frame frame) {
        Place place = StoredMethod.placeOf(frame);
        if (place == null) {
            throw notDurable(frame);
        }
        return place;
    }

    private void addFrame(Frame frame, Place place, int site) {
        graph.encoder().beginFrame(site, place.variables.size());
        for (Slot slot : place.slots) {
            Supplier<String> path = () -> place.method.name + " at \"" + place.label + "\", " + slot.name();
            try {
                if (slot.isLoop()) {
                    addLoop(frame, slot, path);
                } else {
                    addVariable(frame, slot, path);
                }
            } catch (Refusal refusal) {
                throw refusal.at(path.get());
            }
        }
    }

    private void addVariable(Frame frame, Slot slot, Supplier<String> path) {
        Object value = slot.get(frame, 0);
        boolean omitted =
                omissions.omitsUnreadVariables() && !slot.needed() && value != null && !Scalars.isScalar(value);
        if (omitted || Gaps.isOpen(frame, slot, value)) {
            graph.omitRoot();
        } else {
            graph.addRoot(value, path);
        }
    }

    /** Writes a value for each of the loop's {@linkplain Slot#variables variables}. */
    private void addLoop(Frame frame, Slot loop, Supplier<String> path) {
        if (Gaps.isOpen(frame, loop, loop.get(frame, 0))) {
            loop.variables().forEach(variable -> graph.omitRoot());
            return;
        }
        LoopPositions.Position position = LoopPositions.read(frame, loop, catalog);
        graph.addRoot(position.source(), path);
        graph.addRoot(position.taken(), path);
        if (position.original() == null) {
            graph.omitRoot();
        } else {
            graph.addRoot(position.original(), path);
        }
    }

    private static Refusal notDurable(Frame frame) {
        String advice = frame.code().name().startsWith("lambda$")
                ? "a lambda. Move its body to a @Durable method, and have it do nothing but call that"
                : frame.code().name().equals("yieldAll")
                        ? "yieldAll. Use a for-each loop in a @Durable method"
                        : "a method that is not @Durable";
        return new Refusal("it is suspended at " + frame.toStackTraceElement() + ", in " + advice);
    }
}
