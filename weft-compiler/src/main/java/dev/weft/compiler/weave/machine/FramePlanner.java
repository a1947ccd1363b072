package dev.weft.compiler.weave.machine;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import dev.weft.compiler.weave.machine.FrameLayout.ExtraArgument;
import dev.weft.compiler.weave.machine.FrameLayout.Point;
import dev.weft.compiler.weave.machine.FrameLayout.Role;
import dev.weft.compiler.weave.machine.FrameLayout.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lays out a method's frame: finds what is live at each suspension point, and gives it a field. Fixed parameters
 * and extra arguments have one field throughout the method; the other fields are reused from point to point.
 *
 * <p>In a large method each local keeps one field too, so that the points can share the code that saves and restores it.
 */
public final class FramePlanner {
    private static final int UNPLACED = -1;

    /**
     * The most slots, summed over all points, for which each point gets code of its own. That code is the faster, but takes
     * about ten bytes for each slot. The limit also keeps the arguments of a point's save method within the JVM's 255.
     */
    private static final int MAX_UNSHARED_SLOTS = 200;

    /** A local slot of a large method has one field for its references, and another for its primitives. */
    private record SlotUse(int slot, boolean reference) {
        SlotUse(int slot, Type type) {
            this(slot, Types.isReference(type));
        }
    }

    private final ClassNode owner;
    private final MethodNode method;
    private final Hierarchy hierarchy;
    private final Map<AbstractInsnNode, State> states;
    private final IntFunction<BitSet> liveness;
    private final Map<Integer, Value> fixed = new LinkedHashMap<>();
    private final List<ExtraArgument> extraArguments = new ArrayList<>();
    private final Map<SlotUse, Integer> sharedFields = new HashMap<>();
    private final Fields reserved = new Fields(0, 0);

    /** Hands out field indices. */
    private static final class Fields {
        int references;
        int primitives;

        Fields(int references, int primitives) {
            this.references = references;
            this.primitives = primitives;
        }

        int next(Type type) {
            return Types.isReference(type) ? references++ : primitives++;
        }
    }

    public FramePlanner(ClassNode owner, MethodNode method, Set<MethodInsnNode> calls, Hierarchy hierarchy) {
        this.owner = owner;
        this.method = method;
        this.hierarchy = hierarchy;
        this.states = TypeFlow.before(owner.name, method, calls::contains);
        this.liveness = new ControlFlow(method).liveness();
    }

    public FrameLayout plan() {
        List<ForEachLoop> loops = ForEachLoop.findAll(method).stream()
                .filter(loop -> states.keySet().stream().anyMatch(call -> isInside(loop, call)))
                .toList();
        AddedLocals slots = new AddedLocals(method.maxLocals, loops.size());
        boolean shared = states.values().stream()
                        .mapToInt(state -> slotsHeld(state) + 2 * loops.size())
                        .sum()
                > MAX_UNSHARED_SLOTS;
        fixParameters(shared);
        List<Point> points = new ArrayList<>();
        states.forEach((call, state) -> points.add(survey(points.size(), (MethodInsnNode) call, state, loops, slots)));

        if (shared) {
            points.forEach(point -> point.values().replaceAll(this::inSharedField));
        }
        Fields most = new Fields(reserved.references, reserved.primitives);
        for (Point point : points) {
            Fields fields = new Fields(reserved.references, reserved.primitives);
            point.values()
                    .replaceAll(value -> value.field() == UNPLACED ? at(fields.next(value.type()), value) : value);
            most.references = Math.max(most.references, fields.references);
            most.primitives = Math.max(most.primitives, fields.primitives);
        }
        FrameClass frame = FrameClass.holding(most.references, most.primitives);
        List<List<LocalTree.Local>> sharedLocals =
                shared ? points.stream().map(this::sharedLocals).toList() : List.of();
        return new FrameLayout(
                frame,
                most.references,
                List.copyOf(fixed.values()),
                extraArguments,
                loops,
                slots,
                points,
                sharedLocals);
    }

    private static int slotsHeld(State state) {
        return state.locals().size()
                + state.stack().stream().mapToInt(Types::slots).sum();
    }

    private Value inSharedField(Value value) {
        if (value.field() != UNPLACED || value.role() == Role.OPERAND) {
            return value;
        }
        return at(
                sharedFields.computeIfAbsent(
                        new SlotUse(value.position(), value.type()), use -> reserved.next(value.type())),
                value);
    }

    /** A local that is dead at a point is given the field that it has elsewhere, so that it needs no code of its own. */
    private List<LocalTree.Local> sharedLocals(Point point) {
        List<LocalTree.Local> locals = new ArrayList<>();
        for (int slot = 0; slot < point.locals().size(); slot++) {
            Object local = point.locals().get(slot);
            if (Opcodes.TOP.equals(local) || fixed.containsKey(slot)) {
                continue;
            }
            Type type = Types.fromVerification(local);
            Value live = point.local(slot);
            int field = LocalTree.NO_FIELD;
            if (live != null) {
                field = live.field();
            } else if (!Opcodes.NULL.equals(local) && Types.isNameable(type, hierarchy)) {
                field = sharedFields.getOrDefault(new SlotUse(slot, type), LocalTree.NO_FIELD);
            }
            locals.add(new LocalTree.Local(slot, local, field));
        }
        for (Value value : point.values()) {
            if (value.role() == Role.SOURCE || value.role() == Role.COUNT) {
                locals.add(new LocalTree.Local(value.position(), Types.toVerification(value.type()), value.field()));
            }
        }
        return locals;
    }

    /** Each point passes the fixed parameters to {@code open}, so a large method fixes only its receiver. */
    private void fixParameters(boolean onlyReceiver) {
        List<Type> parameters = Types.parameters(owner, method);
        int next = 0;
        for (Type type : onlyReceiver ? parameters.subList(0, Types.isStatic(method) ? 0 : 1) : parameters) {
            int slot = next;
            next += type.getSize();
            boolean assigned =
                    Arrays.stream(method.instructions.toArray()).anyMatch(insn -> Instructions.writes(insn, slot));
            if (!assigned && states.keySet().stream().anyMatch(call -> isLive(slot, call))) {
                fixed.put(slot, new Value(Role.LOCAL, slot, type, reserved.next(type), type, ""));
            }
        }
    }

    /** The receiver counts as live throughout: the method cannot be re-entered without it. */
    private boolean isLive(int slot, AbstractInsnNode call) {
        return (slot == 0 && !Types.isStatic(method))
                || liveness.apply(method.instructions.indexOf(call)).get(slot);
    }

    private boolean isInside(ForEachLoop loop, AbstractInsnNode call) {
        return loop.spans(method, call) && isLive(loop.slot(), call);
    }

    private Point survey(int index, MethodInsnNode call, State state, List<ForEachLoop> loops, AddedLocals slots) {
        List<Value> values = new ArrayList<>();
        for (int slot = 0; slot < state.locals().size(); slot++) {
            Object type = state.locals().get(slot);
            if (isLive(slot, call) && !Opcodes.TOP.equals(type) && !Opcodes.NULL.equals(type)) {
                addLocal(values, slot, Types.fromVerification(type), call, loops, slots);
            }
        }
        List<Object> operands = state.operandsUnder(call);
        for (int i = 0; i < operands.size(); i++) {
            if (!Opcodes.NULL.equals(operands.get(i))) {
                values.add(unnamed(Role.OPERAND, i, Types.fromVerification(operands.get(i))));
            }
        }
        passAsExtraArguments(values);
        Type result = Type.getReturnType(call.desc);
        if (!Types.isNameable(result, hierarchy)) {
            extraArguments.add(new ExtraArgument(result, -1, index));
        }
        int line = Instructions.line(call);
        return new Point(index, call, line, state.locals(), operands, values, Instructions.handlers(method, call));
    }

    private void addLocal(
            List<Value> values, int slot, Type type, MethodInsnNode call, List<ForEachLoop> loops, AddedLocals slots) {
        for (int i = 0; i < loops.size(); i++) {
            if (loops.get(i).slot() == slot && isInside(loops.get(i), call)) {
                values.add(unnamed(Role.ITERATOR, slot, type));
                values.add(unnamed(Role.SOURCE, slots.source(i), Abi.OBJECT_TYPE));
                values.add(unnamed(Role.COUNT, slots.count(i), Type.INT_TYPE));
                return;
            }
        }
        Optional<LocalVariableNode> variable = Instructions.variable(method, slot, call);
        Type declared = variable.map(local -> Type.getType(local.desc)).orElse(type);
        String name = variable.map(local -> local.name).orElse(slot == 0 && !Types.isStatic(method) ? "this" : "");
        Value parameter = fixed.get(slot);
        values.add(new Value(Role.LOCAL, slot, type, parameter == null ? UNPLACED : parameter.field(), declared, name));
    }

    /** Gives each value that may not be cast an extra argument of its type, shared with other points. */
    private void passAsExtraArguments(List<Value> values) {
        Map<Type, Integer> used = new HashMap<>();
        values.replaceAll(value -> {
            Type type = value.type();
            if (value.field() != UNPLACED || Types.isNameable(type, hierarchy)) {
                return value;
            }
            int ordinal = used.merge(type, 1, Integer::sum) - 1;
            List<ExtraArgument> ofType = extraArguments.stream()
                    .filter(each -> each.field() >= 0 && each.type().equals(type))
                    .toList();
            if (ordinal < ofType.size()) {
                return at(ofType.get(ordinal).field(), value);
            }
            int field = reserved.next(type);
            extraArguments.add(new ExtraArgument(type, field, -1));
            return at(field, value);
        });
    }

    private static Value unnamed(Role role, int position, Type type) {
        return new Value(role, position, type, UNPLACED, type, "");
    }

    private static Value at(int field, Value value) {
        return new Value(value.role(), value.position(), value.type(), field, value.declared(), value.name());
    }
}
