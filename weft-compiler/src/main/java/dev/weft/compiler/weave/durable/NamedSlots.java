package dev.weft.compiler.weave.durable;

import static dev.weft.compiler.model.DurableMethod.UNKNOWN_SLOT;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.DurableMethod.Variable;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the slot of each variable at one point of a {@code @Durable} method. With {@code -g}, javac says. Without, the
 * forecast from source stands only if each slot holds the variable's type, and every slot that is read later has a name.
 */
final class NamedSlots {
    private static final String NO_TABLE =
            "Compile with -g, or move the surrounding pattern matching to a plain method";

    /** As in weft-durable's {@code Resumable.Kind}. */
    enum Kind {
        VARIABLE,
        /** A for-each over an array, which is in this slot, with its length and the index in the next two. */
        ARRAY_LOOP,
        /** Any other for-each. This slot has the iterator. */
        ITERABLE_LOOP
    }

    /** {@code needed} is whether the code goes on to read it. */
    record Named(Kind kind, String name, String type, Type declared, int slot, boolean needed) {}

    private final MethodNode method;
    private final Resolver resolver;
    private final AbstractInsnNode place;
    private final List<Object> locals;
    private final BitSet live;
    private final Function<String, RuntimeException> failure;

    NamedSlots(
            MethodNode method,
            Resolver resolver,
            AbstractInsnNode place,
            List<Object> locals,
            BitSet live,
            Function<String, RuntimeException> failure) {
        this.method = method;
        this.resolver = resolver;
        this.place = place;
        this.locals = locals;
        this.live = live;
        this.failure = failure;
    }

    List<Named> find(List<Variable> scope) {
        Map<String, Named> found = new LinkedHashMap<>();
        for (Variable variable : scope) {
            int slot = hasTable() ? slotInTable(variable) : checkedForecast(variable);
            if (slot == UNKNOWN_SLOT || variable.name().isEmpty()) {
                continue;
            }
            boolean needed = live.get(slot) || variable.name().equals("this");
            Type declared = Type.getType(variable.descriptor());
            found.put(
                    variable.name(),
                    new Named(Kind.VARIABLE, variable.name(), variable.type(), declared, slot, needed));
            DurableMethod.Loop loop = variable.loop();
            if (loop != null && live.get(slot - 1)) {
                Type source = Type.getType(loop.descriptor());
                boolean array = source.getSort() == Type.ARRAY;
                Kind kind = array ? Kind.ARRAY_LOOP : Kind.ITERABLE_LOOP;
                String name = "for " + variable.name();
                found.put(name, new Named(kind, name, loop.type(), source, slot - (array ? 3 : 1), true));
            }
        }
        requireAllNamed(found.values());
        return new ArrayList<>(found.values());
    }

    private boolean hasTable() {
        return method.localVariables != null && !method.localVariables.isEmpty();
    }

    /** Two pattern variables of one name may both have values; the later is the one in scope. */
    private int slotInTable(Variable variable) {
        for (int slot = locals.size() - 1; slot >= 0; slot--) {
            if (isSet(slot)
                    && Instructions.variable(method, slot, place)
                            .filter(local ->
                                    local.name.equals(variable.name()) && local.desc.equals(variable.descriptor()))
                            .isPresent()) {
                return slot;
            }
        }
        return UNKNOWN_SLOT;
    }

    private int checkedForecast(Variable variable) {
        int slot = variable.slot();
        if (slot == UNKNOWN_SLOT
                || (isSet(slot) && !holds(locals.get(slot), Type.getType(variable.descriptor())))
                || (!isSet(slot) && variable.certain())) {
            throw failure.apply("cannot be sure where javac keeps " + variable.name() + ". " + NO_TABLE);
        }
        return isSet(slot) ? slot : UNKNOWN_SLOT;
    }

    private void requireAllNamed(Iterable<Named> found) {
        BitSet unnamed = (BitSet) live.clone();
        for (Named named : found) {
            unnamed.clear(named.slot, named.slot + (named.kind == Kind.ARRAY_LOOP ? 3 : 1));
        }
        if (unnamed.stream().anyMatch(this::isSet)) {
            throw failure.apply("holds a value that has no name, and so cannot be stored. Name a for-each's variable;"
                    + " declare a resource, as in try (var r = resource); and make the call a statement of its own,"
                    + " outside any guard" + (hasTable() ? "" : ". Failing that: " + NO_TABLE));
        }
    }

    private boolean isSet(int slot) {
        return slot < locals.size() && !Opcodes.TOP.equals(locals.get(slot));
    }

    private boolean holds(Object actual, Type declared) {
        if (actual instanceof String name) {
            return Types.isReference(declared) && isSubtype(Type.getObjectType(name), declared);
        }
        return Opcodes.NULL.equals(actual)
                ? Types.isReference(declared)
                : actual.equals(Types.toVerification(declared));
    }

    private boolean isSubtype(Type type, Type declared) {
        if (type.equals(declared) || (Types.isReference(type) && declared.equals(Abi.OBJECT_TYPE))) {
            return true;
        }
        if (type.getSort() == Type.ARRAY) {
            return declared.getSort() == Type.ARRAY
                    ? isSubtype(component(type), component(declared))
                    : List.of("java.io.Serializable", "java.lang.Cloneable").contains(declared.getClassName());
        }
        Optional<ClassInfo> info =
                type.getSort() == Type.OBJECT ? resolver.find(type.getInternalName()) : Optional.empty();
        return info.stream()
                .flatMap(known -> Stream.concat(Stream.ofNullable(known.superName()), known.interfaces().stream()))
                .anyMatch(supertype -> isSubtype(Type.getObjectType(supertype), declared));
    }

    private static Type component(Type array) {
        return Type.getType(array.getDescriptor().substring(1));
    }
}
