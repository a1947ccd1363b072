package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable.Kind;
import dev.weft.durable.stack.StoredMethod.Place;
import dev.weft.durable.stack.StoredMethod.Slot;
import dev.weft.durable.values.GraphWriter;
import dev.weft.runtime.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes one snapshot. */
public final class StackWriter {
    private final Rules rules;
    private final GraphWriter graph;

    private StackWriter(Rules rules, @Nullable Object port) {
        this.rules = rules;
        this.graph = new GraphWriter(rules.catalog(), port, rules.maxBytes());
    }

    public static byte[] write(
            Rules rules,
            String kind,
            String state,
            @Nullable Object port,
            @Nullable Frame top,
            @Nullable Object value) {
        StackWriter writer = new StackWriter(rules, port);
        List<Document.Frame> frames = new ArrayList<>();
        Frame root = firstOfRoot(top);
        for (Frame frame = top; frame != null && frame != root; frame = frame.caller()) {
            frames.add(writer.frame(frame));
        }
        if (top != null && frames.isEmpty()) {
            throw notDurable(top);
        }
        Object stored = writer.graph.add(value, () -> "the value");
        return Encoder.encode(new Document(kind, state, stored, frames, writer.graph.finish()), rules.maxBytes());
    }

    /** Where a suspended stack is, for lists of runs. */
    public static String place(Frame top) {
        StoredMethod method = StoredMethod.of(top.code().origin()).orElseThrow(() -> notDurable(top));
        return method.name() + ": "
                + method.at(top.point).orElseThrow(() -> notDurable(top)).label();
    }

    /** The outermost frames are left out if they only pass a result on. Returns the innermost of those. */
    private static @Nullable Frame firstOfRoot(@Nullable Frame top) {
        Frame first = null;
        for (Frame frame = top; frame != null; frame = frame.caller()) {
            boolean passes = frame.code().owner() == Boxing.class || StoredMethod.forwards(frame.code());
            first = !passes ? null : first == null ? frame : first;
        }
        return first;
    }

    private Document.Frame frame(Frame frame) {
        StoredMethod method = StoredMethod.of(frame.code().origin()).orElseThrow(() -> notDurable(frame));
        Place place = method.at(frame.point).orElseThrow(() -> notDurable(frame));
        if (rules.directory().find(method.name()).code() != method.code()) {
            throw new Refusal("\"" + method.name() + "\" would be loaded as a method of another class");
        }
        List<Document.Local> locals = new ArrayList<>();
        Document.Frame stored = new Document.Frame(method.name(), place.label(), place.callee(), place.line(), locals);
        for (Slot slot : place.slots()) {
            Supplier<String> name = () -> stored.place() + ", " + slot.name();
            try {
                add(frame, slot, name, locals);
            } catch (Refusal refusal) {
                throw refusal.at(name.get());
            }
        }
        return stored;
    }

    private void add(Frame frame, Slot slot, Supplier<String> name, List<Document.Local> locals) {
        if (slot.kind() != Kind.VARIABLE) {
            LoopPositions.Position position = LoopPositions.read(frame, slot, rules.catalog());
            locals.add(new Document.Local(slot.name(), slot.type(), graph.add(position.source(), name)));
            locals.add(new Document.Local(slot.name() + LoopPositions.TAKEN, "int", position.taken()));
            return;
        }
        Object value = slot.get(frame, 0);
        if (slot.needed()) {
            rules.catalog().checkFits(value, slot.erased());
        }
        if (!Gaps.isOpen(frame, slot, value)) {
            locals.add(new Document.Local(slot.name(), slot.type(), graph.add(value, name)));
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
