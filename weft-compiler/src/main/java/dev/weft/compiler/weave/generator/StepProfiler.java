package dev.weft.compiler.weave.generator;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INTEGER;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.SWAP;

import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Gives each place that steps a generator or a coroutine, and each yield, a cast of its own, as the runtime's {@code Steps} explains. */
public final class StepProfiler {
    private static final String STEPS = Abi.GENERATOR + "Steps";
    private static final Type RESUMER = Type.getObjectType(Abi.CODE_TYPE.getInternalName() + "$Resumer");
    private static final Type ITERATOR = Type.getObjectType("java/util/Iterator");

    /** Each cast adds about thirty bytes. A method with many steps is unlikely to be a hot loop. */
    private static final int MAX_STEPS = 12;

    private final MethodNode method;
    private final int firstTemporary;
    private final Map<AbstractInsnNode, State> states;

    private StepProfiler(MethodNode method, Map<AbstractInsnNode, State> states) {
        this.method = method;
        this.states = states;
        this.firstTemporary = method.maxLocals;
    }

    public static void profileAll(ClassNode owner, MethodNode method, CallLinker calls) {
        List<MethodInsnNode> steps = findSteps(method, calls);
        if (!steps.isEmpty() && steps.size() <= MAX_STEPS) {
            steps.forEach(new StepProfiler(method, TypeFlow.before(owner.name, method, steps::contains))::profile);
        }
    }

    private static List<MethodInsnNode> findSteps(MethodNode method, CallLinker calls) {
        List<MethodInsnNode> steps = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call
                    && (ResourceTypes.isStep(call.owner, call.name) || (isYield(call) && calls.suspends(method)))) {
                steps.add(call);
            }
        }
        if (steps.stream().anyMatch(call -> call.name.equals("hasNext"))) {
            steps.removeIf(call -> call.name.startsWith("next"));
        }
        // A body that transforms a sequence often takes it as any Iterable.
        boolean yields =
                Types.arguments(method.desc).stream().anyMatch(type -> ResourceTypes.isOut(type.getClassName()));
        for (ForEachLoop loop : ForEachLoop.findAll(method)) {
            String source = loop.start().owner;
            if ((ResourceTypes.isGenerator(source) || (yields && source.equals("java/lang/Iterable")))
                    && loop.hasNext().getPrevious() instanceof VarInsnNode) {
                steps.add(loop.hasNext());
            }
        }
        return steps;
    }

    static boolean isYield(MethodInsnNode call) {
        return call.name.equals("yield") && ResourceTypes.isOut(call.owner);
    }

    private void profile(MethodInsnNode step) {
        State state = Objects.requireNonNull(states.get(step));
        if (isYield(step)) {
            profileYield(step, state);
        } else if (step.name.equals("resume")) {
            CodeBuilder attempt = new CodeBuilder().op(DUP2).op(DUP2).op(POP).add(resumerOf(Abi.STEPPABLE));
            attempt.add(Abi.invoke(STEPS, "resume", Type.BOOLEAN_TYPE, Abi.STEPPABLE, Abi.OBJECT_TYPE, RESUMER));
            CodeBuilder result =
                    new CodeBuilder().op(POP).add(Abi.invoke(STEPS, "take", Abi.OBJECT_TYPE, Abi.STEPPABLE));
            bypass(step, step, attempt, result, state, state.replacingTop(2, Abi.OBJECT_TYPE.getInternalName()));
        } else if (!ResourceTypes.isGenerator(step.owner)) {
            // The loop must stay one that ForEachLoop knows, so its iterator is loaded for each use.
            VarInsnNode load = (VarInsnNode) step.getPrevious();
            CodeBuilder attempt = new CodeBuilder().aload(load.var).add(resumerOf(ITERATOR));
            attempt.aload(load.var).add(advance(ITERATOR));
            bypass(
                    load,
                    step,
                    attempt,
                    new CodeBuilder().push(1),
                    state.replacingTop(1),
                    state.replacingTop(1, INTEGER));
        } else {
            CodeBuilder attempt = new CodeBuilder().op(DUP).op(DUP).add(resumerOf(Abi.STEPPABLE));
            attempt.op(SWAP).add(advance(Abi.STEPPABLE));
            if (step.name.equals("hasNext")) {
                bypass(step, step, attempt, new CodeBuilder().op(POP).push(1), state, state.replacingTop(1, INTEGER));
            } else {
                method.instructions.insertBefore(step, attempt.op(POP).list);
            }
        }
    }

    private void profileYield(MethodInsnNode call, State state) {
        Type element = Types.arguments(call.desc).get(0);
        String prefix = switch (element.getSort()) {
            case Type.INT -> "Int";
            case Type.LONG -> "Long";
            case Type.DOUBLE -> "Double";
            default -> "";
        };
        Type consumer = Type.getObjectType("java/util/function/" + prefix + "Consumer");
        int elementSlot = firstTemporary + 1;
        method.maxLocals = Math.max(method.maxLocals, elementSlot + element.getSize());

        CodeBuilder attempt =
                new CodeBuilder().store(element, elementSlot).op(DUP).add(Abi.currentStrand());
        attempt.add(Abi.invoke(STEPS, "consumerOf", Abi.OBJECT_TYPE, Abi.PORT, Abi.STRAND_TYPE));
        LabelNode asWritten = new LabelNode();
        attempt.astore(firstTemporary)
                .load(element, elementSlot)
                .aload(firstTemporary)
                .jump(IFNULL, asWritten);
        attempt.load(element, elementSlot).aload(firstTemporary).cast(consumer).add(Abi.currentStrand());
        attempt.add(Abi.invoke(STEPS, "push", Type.BOOLEAN_TYPE, element, consumer, Abi.STRAND_TYPE));
        attempt.jump(IFEQ, asWritten).pop(element).op(POP).jump(GOTO, labelAfter(call, state.replacingTop(2)));
        method.instructions.insertBefore(call, attempt.add(state.target(asWritten, method)).list);
    }

    /** Where the attempt succeeds, {@code result} takes the place of the code from {@code first} to {@code last}. */
    private void bypass(
            AbstractInsnNode first,
            AbstractInsnNode last,
            CodeBuilder attempt,
            CodeBuilder result,
            State before,
            State after) {
        LabelNode asWritten = new LabelNode();
        attempt.jump(IFEQ, asWritten)
                .add(result)
                .jump(GOTO, labelAfter(last, after))
                .add(before.target(asWritten, method));
        method.instructions.insertBefore(first, attempt.list);
    }

    /** A jump target right after an instruction. No two frames may share an offset, so one that is there serves. */
    private LabelNode labelAfter(AbstractInsnNode insn, State state) {
        LabelNode label = new LabelNode();
        for (AbstractInsnNode node = insn.getNext(); node.getOpcode() < 0; node = node.getNext()) {
            if (node instanceof FrameNode) {
                method.instructions.insertBefore(node, label);
                return label;
            }
        }
        method.instructions.insert(insn, state.target(label, method).list);
        return label;
    }

    private static CodeBuilder resumerOf(Type target) {
        return new CodeBuilder()
                .add(Abi.invoke(STEPS, "resumerOf", Abi.OBJECT_TYPE, target))
                .cast(RESUMER);
    }

    private static MethodInsnNode advance(Type target) {
        return Abi.invoke(STEPS, "advance", Type.BOOLEAN_TYPE, RESUMER, target);
    }
}
