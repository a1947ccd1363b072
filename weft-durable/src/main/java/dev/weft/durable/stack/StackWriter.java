package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.GraphWriter;
import dev.weft.durable.values.Omissions;
import dev.weft.runtime.Frame;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one snapshot. */
public final class StackWriter {
    private record Suspended(Frame frame, Place place) {}

    private final Catalog catalog;
    private final Omissions omissions;
    private final GraphWriter graph;

    private StackWriter(Catalog catalog, @Nullable Object port, int maxBytes, Omissions omissions) {
        this.catalog = catalog;
        this.omissions = omissions;
        this.graph = new GraphWriter(catalog, port, maxBytes, omissions);
    }

    public static byte[] write(
            Rules rules,
            String kind,
            String state,
            @Nullable Object port,
            @Nullable Frame top,
            @Nullable Object value) {
        List<Suspended> stack = durableFrames(top);
        Set<Place> places = new LinkedHashSet<>();
        Set<StoredMethod> methods = new LinkedHashSet<>();
        for (Suspended each : stack) {
            StoredMethod method = each.place.method;
            places.add(each.place);
            if (methods.add(method) && rules.directory().find(method.name) != method) {
                throw new Refusal("\"" + method.name + "\" would be loaded as a method of another class");
            }
        }
        Catalog catalog = rules.catalogFor(methods);
        Document.Progress progress = rules.progressAt(places);
        Omissions omissions = new Omissions();
        while (true) {
            int omitted = omissions.count();
            try {
                StackWriter writer = new StackWriter(catalog, port, rules.maxBytes(), omissions);
                List<Document.Frame> frames = new ArrayList<>(stack.size());
                stack.forEach(each -> frames.add(writer.frame(each.frame, each.place)));
                Object stored = writer.graph.add(value, () -> "the value");
                Document document = new Document(kind, state, stored, frames, writer.graph.finish(), progress);
                return Encoder.encode(document, rules.maxBytes()).orElseThrow(writer.graph::tooLarge);
            } catch (Refusal refusal) {
                if (omissions.count() == omitted) {
                    throw refusal;
                }
            }
        }
    }

    /** Where a suspended stack is, for lists of runs. */
    public static String place(Frame top) {
        Place place = placeOf(top);
        return place.method.name + ": " + place.label;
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

    private Document.Frame frame(Frame frame, Place place) {
        StoredMethod method = place.method;
        List<Document.Local> locals = new ArrayList<>();
        Document.Frame stored = new Document.Frame(
                method.name, place.label, place.callee, place.line(), locals, method.version, place.subject);
        for (Slot slot : place.slots) {
            Supplier<String> path = () -> stored.place() + ", " + slot.name();
            try {
                if (slot.isLoop()) {
                    addLoop(frame, slot, path, locals);
                } else {
                    addVariable(frame, slot, path, locals);
                }
            } catch (Refusal refusal) {
                throw refusal.at(path.get());
            }
        }
        return stored;
    }

    private void addVariable(Frame frame, Slot slot, Supplier<String> path, List<Document.Local> locals) {
        Object value = slot.get(frame, 0);
        boolean omitted =
                omissions.omitsUnreadVariables() && !slot.needed() && value != null && !GraphWriter.isScalar(value);
        if (!omitted && !Gaps.isOpen(frame, slot, value)) {
            locals.add(new Document.Local(slot.name(), slot.type(), graph.add(value, path), slot.needed()));
        }
    }

    private void addLoop(Frame frame, Slot loop, Supplier<String> path, List<Document.Local> locals) {
        if (Gaps.isOpen(frame, loop, loop.get(frame, 0))) {
            return;
        }
        LoopPositions.Position position = LoopPositions.read(frame, loop, catalog);
        locals.add(new Document.Local(loop.name(), loop.type(), graph.add(position.source(), path), loop.needed()));
        locals.add(new Document.Local(loop.name() + LoopPositions.TAKEN, "int", position.taken(), false));
        if (position.original() != null) {
            locals.add(new Document.Local(
                    loop.name() + LoopPositions.ORIGINAL, loop.type(), graph.add(position.original(), path), false));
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
