package dev.weft.compiler.source;

import static dev.weft.compiler.model.DurableMethod.UNKNOWN_SLOT;

import dev.weft.compiler.model.DurableMethod.Loop;
import dev.weft.compiler.model.DurableMethod.Variable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** The variables in scope, and the slots that javac gives them: in order of declaration, freed as each scope ends. */
final class LocalSlots {
    private record Declared(Element element, Variable variable) {}

    private final TypeNames names;
    private final List<Declared> declared = new ArrayList<>();
    private final Set<Element> assigned = new HashSet<>();
    private int next;

    LocalSlots(TypeNames names) {
        this.names = names;
    }

    void scoped(Runnable body) {
        int count = declared.size();
        int first = next;
        body.run();
        declared.subList(count, declared.size()).clear();
        next = first;
    }

    void declare(Element element, String name, TypeMirror type, boolean certain, @Nullable Loop loop) {
        // javac inlines a constant, and without -g gives it no slot.
        if (!(element instanceof VariableElement variable && variable.getConstantValue() != null)) {
            declared.add(new Declared(
                    element, new Variable(name, names.stored(type), names.descriptor(type), next, certain, loop)));
            skip(size(type));
        }
    }

    void assign(@Nullable Element element) {
        if (element != null) {
            assigned.add(element);
        }
    }

    /** Passes over slots that javac takes for itself. */
    void skip(int slots) {
        next = next == UNKNOWN_SLOT ? next : next + slots;
    }

    /** Gives up until the end of the scope, after a construct whose layout cannot be told from its source. */
    void loseTrack() {
        next = UNKNOWN_SLOT;
    }

    List<Variable> variables() {
        return declared.stream()
                .filter(each -> assigned.contains(each.element))
                .map(Declared::variable)
                .toList();
    }

    static int size(TypeMirror type) {
        return type.getKind() == TypeKind.LONG || type.getKind() == TypeKind.DOUBLE ? 2 : 1;
    }
}
