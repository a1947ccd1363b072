package dev.weft.durable.stack;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.FrameChanges;
import dev.weft.durable.migration.FrameDraft;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the place in today's code for each stored frame. It runs the migrations between versions, and refuses a stack that
 * would repeat a call, skip one, or take one for another.
 */
final class FrameMatcher {
    /** A frame, and where it goes on. */
    record Match(FrameDraft draft, Place place) {}

    private final Rules rules;
    private final Document document;
    private final List<Match> matches = new ArrayList<>();

    /** Whether a migration has said where to go on, so that the order of calls is its business. */
    private boolean isPlaced;

    private boolean beginsAnotherCall;

    FrameMatcher(Rules rules, Document document) {
        this.rules = rules;
        this.document = document;
    }

    /** Returns the stack, outermost first. */
    List<Match> match(@Nullable FrameDraft outermost) {
        for (FrameDraft draft = outermost; draft != null; draft = draft.callee) {
            StoredMethod method = rules.directory().find(draft.method);
            if (!matches.isEmpty()) {
                checkCall(matches.get(matches.size() - 1), method);
            }
            String label = draft.label;
            try {
                upgrade(draft, method);
                matches.add(new Match(draft, placeOf(draft, method)));
            } catch (Refusal refusal) {
                throw refusal.at(FrameDraft.place(draft.method, label));
            }
        }
        checkOrder();
        return matches;
    }

    /** Whether a migration has taken a run from the call that it was stored at to another, which has yet to begin. */
    boolean beginsAnotherCall() {
        return beginsAnotherCall;
    }

    private void upgrade(FrameDraft draft, StoredMethod method) {
        if (draft.version > method.version) {
            throw new Refusal("it was stored by version " + draft.version + " of the method, and this code is the older"
                    + " version " + method.version);
        }
        for (; draft.version < method.version; draft.version++) {
            String call = "migrate(\"" + method.name + "\", " + draft.version + ", ...)";
            Consumer<FrameDraft> migration =
                    rules.changes.versions.get(new FrameChanges.Version(method.name, draft.version));
            if (migration == null) {
                throw new Refusal(
                        "it was stored by an earlier version of the method. Bring it up to date with " + call);
            }
            try {
                migration.accept(draft);
            } catch (Refusal refusal) {
                throw refusal;
            } catch (RuntimeException e) {
                throw new Refusal(call + " threw " + e, e);
            }
        }
    }

    private Place placeOf(FrameDraft draft, StoredMethod method) {
        Place place = method.at(draft.label).orElseGet(() -> successorOf(draft, method));
        boolean renamed = !place.label.equals(draft.label);
        boolean another =
                draft.isPlaced ? !draft.label.equals(draft.origin.label()) : renamed && wasAnotherCall(place.label);
        isPlaced |= draft.isPlaced || another;
        return draft.callee == null ? innermost(draft, place, another, renamed) : place;
    }

    private Place successorOf(FrameDraft draft, StoredMethod method) {
        return rules.changes
                .successorsOf(new FrameChanges.Member(method.name, draft.label))
                .flatMap(label -> method.at(label).stream())
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        draft.isPlaced
                                ? "its migration resumes at \"" + draft.label + "\", and the method has only "
                                        + method.labels()
                                : "the method no longer has that label; it has " + method.labels()
                                        + ". Restore it, or name its successor with migrateLabel"));
    }

    /** Whether the writer knew a label, so that a lost label which leads there was not merely renamed. */
    private boolean wasAnotherCall(String label) {
        Document.Progress progress = document.progress();
        return progress != null
                && (progress.passed().contains(label) || progress.ahead().contains(label));
    }

    private Place innermost(FrameDraft draft, Place place, boolean another, boolean renamed) {
        Document.Frame stored = draft.origin;
        boolean sameKind = continues(place.callee, stored.callee());
        boolean sameSubject =
                place.subject.isEmpty() || stored.subject().isEmpty() || place.subject.equals(stored.subject());
        if (place.canBegin() && (another || (draft.isPlaced && !sameKind))) {
            beginsAnotherCall = true;
        } else if (!sameKind) {
            throw new Refusal("the call was to " + stored.callee() + ", and is now to " + place.callee);
        } else if (!sameSubject && !renamed && !draft.isPlaced) {
            throw new Refusal("the call was for \"" + stored.subject() + "\", and is now for \"" + place.subject
                    + "\". " + advice(draft));
        }
        return beginsAnotherCall || document.state().equals("before") ? place.method.before(place) : place;
    }

    /** A step is taken again, so it may gain or lose a result. A transaction is not, so it may only lose one. */
    private static boolean continues(String callee, String stored) {
        return callee.equals(stored)
                || (callee.startsWith("Run.") && callee.equals(stored + "Do"))
                || (callee.equals("Run.step") && stored.equals("Run.stepDo"));
    }

    private static void checkCall(Match caller, StoredMethod callee) {
        Place place = caller.place;
        String called = caller.draft.origin.callee();
        if (!place.callee.equals(called) && !place.calleeName().equals(callee.javaName)) {
            throw new Refusal("the call was to " + (called.isEmpty() ? callee.name : called) + ", and is now to "
                            + place.callee)
                    .at(caller.draft.place());
        }
        boolean primitive = place.result.isPrimitive() || callee.result().length() == 1;
        if (primitive && !place.result.descriptorString().equals(callee.result())) {
            throw new Refusal("the call there no longer returns what \"" + callee.name + "\" does")
                    .at(caller.draft.place());
        }
    }

    private void checkOrder() {
        Document.Progress stored = document.progress();
        if (stored == null || isPlaced || matches.isEmpty()) {
            return;
        }
        List<Place> stack = new ArrayList<>();
        for (Match match : matches) {
            if (!stack.contains(match.place)) {
                stack.add(match.place);
            }
        }
        FrameDraft innermost = matches.get(matches.size() - 1).draft;
        CallOrder.move(stored, rules.progressAt(stack)).ifPresent(move -> {
            throw new Refusal(move + ". " + advice(innermost)).at(innermost.place());
        });
    }

    private static String advice(FrameDraft draft) {
        return "Raise the method's version to " + (draft.version + 1L) + ", and say where to go on with migrate(\""
                + draft.method + "\", " + draft.version + ", frame -> frame.resumeAt(...))";
    }
}
