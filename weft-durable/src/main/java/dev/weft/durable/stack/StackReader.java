package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.FrameChanges.Member;
import dev.weft.durable.migration.FrameDraft;
import dev.weft.durable.migration.FrameDraft.Variable;
import dev.weft.durable.migration.Migrator;
import dev.weft.durable.stack.FrameMatcher.Match;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.GraphReader;
import dev.weft.runtime.Frame;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rebuilds the frames of one snapshot for today's code: by method, label, name and type, or not at all. */
public final class StackReader {
    private final Rules rules;
    private final Document document;
    private final FrameMatcher matcher;
    private final Catalog catalog;
    private final GraphReader graph;

    private List<Match> stack = List.of();
    private Class<?> awaited = Object.class;

    public StackReader(Rules rules, Document document, @Nullable Object port) {
        this.rules = rules;
        this.document = document;
        this.matcher = new FrameMatcher(rules, document);
        this.catalog = rules.catalogFor(rules.directory().methodsOf(document));
        this.graph = new GraphReader(catalog, document.objects(), port, this::isTested);
    }

    /** Whether the stack may go on to test an exception for the class of this name. */
    private boolean isTested(String name) {
        return stack.stream()
                .map(Match::place)
                .distinct()
                .flatMap(place -> place.tested.stream())
                .anyMatch(type -> type.getName().equals(name));
    }

    public @Nullable Object value() {
        return graph.read(document.value());
    }

    /** The value, as the result of the call that the innermost frame is suspended in. Read the frames first. */
    public @Nullable Object result() {
        Object value = awaited == void.class || beginsAnotherCall() ? null : value();
        if (value != null && !awaited.isInstance(value)) {
            throw new Refusal(
                            "the call gave a " + value.getClass().getName() + ", and now gives a " + awaited.getName())
                    .at(document.frames().get(0).place());
        }
        return value;
    }

    /** Whether a migration has taken a run to another call, which has yet to begin. Read the frames first. */
    public boolean beginsAnotherCall() {
        return matcher.beginsAnotherCall();
    }

    /** The innermost frame, or null if there are none. */
    public @Nullable Frame frames() {
        FrameDraft outermost = null;
        Function<Document.Local, @Nullable Object> reader = this::read;
        for (Document.Frame stored : document.frames()) {
            FrameDraft caller = new FrameDraft(stored, reader);
            caller.callee = outermost;
            outermost = caller;
        }
        stack = matcher.match(outermost);
        Frame frame = null;
        for (Match match : stack) {
            Place place = match.place();
            if (frame == null && place.method.returnsPrimitive()) {
                frame = Boxing.frame(place.method.result());
            }
            frame = place.method.blankFrame(place, frame);
            for (Slot slot : place.slots) {
                fill(frame, slot, match.draft());
            }
            awaited = place.result;
        }
        for (Match match : stack) {
            if (!match.draft().isUsedUp()) {
                checkNothingIsLost(match.draft(), match.place().method);
            }
        }
        return frame;
    }

    /** A variable may stay blank if neither this code nor its writer would read it. */
    private void fill(Frame frame, Slot slot, FrameDraft draft) {
        try {
            Object value = valueOf(draft, slot.name(), slot.type(), slot.erased(), slot.boxed());
            if (value == null && (slot.isLoop() || slot.name().equals("this"))) {
                throw Refusal.malformed(slot.name() + " is null");
            } else if (value != null && slot.isLoop()) {
                Object taken = valueOf(draft, slot.name() + LoopPositions.TAKEN, "int", int.class, Integer.class);
                LoopPositions.write(
                        frame,
                        slot,
                        new LoopPositions.Position(
                                value, (Integer) Objects.requireNonNull(taken), originalOf(draft, slot)));
            } else {
                slot.set(frame, 0, value);
            }
        } catch (Refusal refusal) {
            Variable variable = draft.variable(slot.name());
            if (slot.needed() || (variable != null && variable.stored != null && mustSurvive(draft, variable.stored))) {
                throw refusal.at(draft.place());
            }
            Gaps.add(frame, slot.name());
        }
    }

    private static @Nullable Object originalOf(FrameDraft draft, Slot loop) {
        Variable original = draft.variable(loop.name() + LoopPositions.ORIGINAL);
        try {
            return original == null ? null : original.take();
        } catch (Refusal fieldIsGone) {
            return null; // The loop goes on over the stored copy.
        }
    }

    private @Nullable Object valueOf(FrameDraft draft, String name, String type, Class<?> erased, Class<?> boxed) {
        Variable variable = draft.variable(name);
        Document.Local local = variable == null ? null : variable.stored;
        if (variable != null && local == null) {
            return Migrator.convert(describe(name), erased, variable.take());
        }
        if (variable != null
                && local != null
                && catalog.changes().renamed(local.type()).equals(type)) {
            Object value = variable.take();
            if (value == null ? erased.isPrimitive() : !boxed.isInstance(value)) {
                throw new Refusal(describe(name) + " holds "
                        + (value == null ? "null" : "a " + value.getClass().getName()) + ", which is no " + type);
            }
            return value;
        }
        Migrator migrator = rules.changes.locals.get(new Member(draft.method, name));
        if (migrator == null) {
            throw new Refusal(
                    describe(name) + (local == null ? " is new" : " was " + local.type() + " and is now " + type)
                            + ", and is still to be read. Supply it with migrateLocal");
        }
        Object supplied = migrator.supply(describe(name), erased, draft.values());
        if (variable != null) {
            variable.replace();
        }
        return supplied;
    }

    private void checkNothingIsLost(FrameDraft draft, StoredMethod method) {
        draft.setInVain()
                .filter(name -> !method.localNames().contains(name) && !rules.changes.isDropped(draft.method, name))
                .findFirst()
                .ifPresent(name -> {
                    throw new Refusal(
                                    "a migration sets " + name + ", and the method stores only " + method.localNames())
                            .at(draft.place());
                });
        draft.unused().filter(local -> mustSurvive(draft, local)).findFirst().ifPresent(local -> {
            throw new Refusal(describe(local.name()) + " was still to be read, and this code lacks it. If this code is"
                            + " the newer one, and the value may be lost, say so with dropLocal")
                    .at(draft.place());
        });
    }

    private boolean mustSurvive(FrameDraft draft, Document.Local local) {
        return local.live()
                && !graph.isOnlyAName(local.value())
                && !rules.changes.isDropped(draft.method, local.name());
    }

    private static String describe(String name) {
        return name.startsWith("for ") ? "the loop \"" + name + "\"" : "the local " + name;
    }

    private @Nullable Object read(Document.Local local) {
        try {
            return graph.read(local.value());
        } catch (Refusal refusal) {
            throw refusal.at(local.name());
        }
    }
}
