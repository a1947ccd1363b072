package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Resumable.Kind;
import dev.weft.durable.stack.Rules.Member;
import dev.weft.durable.stack.StoredMethod.Place;
import dev.weft.durable.stack.StoredMethod.Slot;
import dev.weft.durable.values.GraphReader;
import dev.weft.durable.values.Migrator;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Values;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rebuilds the frames of one snapshot for today's code: by method, label, name and type, or not at all. */
public final class StackReader {
    private final Rules rules;
    private final Document document;
    private final GraphReader graph;
    private Class<?> awaited = Object.class;

    public StackReader(Rules rules, Document document, @Nullable Object port) {
        this.rules = rules;
        this.document = document;
        this.graph = new GraphReader(rules.catalog(), document.objects(), port);
    }

    public @Nullable Object value() {
        return graph.read(document.value());
    }

    /** The value, as the result of the call that the innermost frame is suspended in. Read the frames first. */
    public @Nullable Object result() {
        Object value = awaited == void.class ? null : value();
        if (value != null && !awaited.isInstance(value)) {
            throw new Refusal(
                            "the call gave a " + value.getClass().getName() + ", and now gives a " + awaited.getName())
                    .at(document.frames().get(0).place());
        }
        return value;
    }

    /** The innermost frame, or null if there are none. */
    public @Nullable Frame frames() {
        Frame frame = null;
        Place caller = null;
        String callerCalled = "";
        for (int i = document.frames().size() - 1; i >= 0; i--) {
            Document.Frame stored = document.frames().get(i);
            StoredMethod method = rules.directory().find(stored.method());
            if (caller != null) {
                checkCall(document.frames().get(i + 1), caller, callerCalled, method);
            } else if (method.result().matches("[ZBCSIJFD]")) {
                frame = Boxing.frame(method.result());
            }
            try {
                caller = place(stored, method);
                if (i == 0 && document.state().equals("before")) {
                    caller = method.before(caller);
                }
                if (i == 0 && !continues(caller.callee(), stored.callee())) {
                    throw new Refusal("the call was to " + stored.callee() + ", and is now to " + caller.callee());
                }
                frame = Values.blank(method.code().alias(), caller.index(), frame);
                fill(frame, caller, stored);
            } catch (Refusal refusal) {
                throw refusal.at(stored.place());
            }
            callerCalled = stored.callee();
            awaited = caller.result();
        }
        return frame;
    }

    /** A step is taken again, so it may gain or lose a result. A transaction is not, so it may only lose one. */
    private static boolean continues(String callee, String stored) {
        return callee.equals(stored)
                || (callee.startsWith("Run.") && callee.equals(stored + "Do"))
                || (callee.equals("Run.step") && stored.equals("Run.stepDo"));
    }

    private Place place(Document.Frame stored, StoredMethod method) {
        return method.at(stored.label())
                .or(() -> method.at(rules.labels().get(new Member(stored.method(), stored.label()))))
                .orElseThrow(() -> new Refusal("the method no longer has that label; it has "
                        + method.places().stream()
                                .map(place -> '"' + place.label() + '"')
                                .collect(Collectors.joining(", "))
                        + ". Restore it, or name its successor with migrateLabel"));
    }

    private static void checkCall(Document.Frame stored, Place place, String called, StoredMethod callee) {
        if (!place.callee().equals(called)
                && !place.callee().endsWith("." + callee.code().name())) {
            throw new Refusal("the call was to " + called + ", and is now to " + place.callee()).at(stored.place());
        }
        boolean primitive = place.result().isPrimitive() || callee.result().length() == 1;
        if (primitive && !place.result().descriptorString().equals(callee.result())) {
            throw new Refusal("the call there no longer returns what \"" + callee.name() + "\" does")
                    .at(stored.place());
        }
    }

    private void fill(Frame frame, Place place, Document.Frame stored) {
        Map<String, Document.Local> locals = new HashMap<>();
        stored.locals().forEach(local -> locals.put(local.name(), local));
        for (Slot slot : place.slots()) {
            try {
                Object value = match(stored, slot.name(), slot.type(), slot.erased(), locals);
                if (slot.kind() == Kind.VARIABLE
                        && (value != null || !slot.name().equals("this"))) {
                    slot.set(frame, 0, value);
                } else if (value != null
                        && match(stored, slot.name() + LoopPositions.TAKEN, "int", int.class, locals)
                                instanceof Integer taken) {
                    LoopPositions.write(frame, slot, new LoopPositions.Position(value, taken));
                } else {
                    throw Refusal.malformed(slot.name() + " is null");
                }
            } catch (Refusal refusal) {
                if (slot.needed()) {
                    throw refusal;
                }
                Gaps.add(frame, slot.name());
            }
        }
    }

    private @Nullable Object match(
            Document.Frame frame, String name, String type, Class<?> erased, Map<String, Document.Local> locals) {
        Document.Local local = locals.get(name);
        String subject = (name.startsWith("for ") ? "the loop \"" + name + "\"" : "the local " + name);
        if (local != null && rules.catalog().renamed(local.type()).equals(type)) {
            Object value = read(local);
            if (value == null
                    ? erased.isPrimitive()
                    : !MethodType.methodType(erased).wrap().returnType().isInstance(value)) {
                throw new Refusal(subject + " holds "
                        + (value == null ? "null" : "a " + value.getClass().getName()) + ", which is no " + type);
            }
            return value;
        }
        Migrator migrator = rules.locals().get(new Member(frame.method(), name));
        if (migrator == null) {
            throw new Refusal(subject + (local == null ? " is new" : " was " + local.type() + " and is now " + type)
                    + ", and the code reads it. Supply it with migrateLocal");
        }
        Map<String, Supplier<@Nullable Object>> old = new HashMap<>();
        locals.forEach((key, each) -> old.put(key, () -> read(each)));
        return migrator.supply(subject, erased, old);
    }

    private @Nullable Object read(Document.Local local) {
        try {
            return graph.read(local.value());
        } catch (Refusal refusal) {
            throw refusal.at(local.name());
        }
    }
}
