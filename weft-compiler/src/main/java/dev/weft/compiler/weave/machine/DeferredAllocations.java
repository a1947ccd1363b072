package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lets a constructor's arguments suspend. An object cannot be saved between {@code new} and its constructor, so a null
 * holds its place and it is allocated after the arguments. The first {@code new} stays, its result dropped, so that the
 * class is still initialised before the arguments are evaluated.
 */
public final class DeferredAllocations {
    private DeferredAllocations() {}

    public static void deferAcross(Set<? extends AbstractInsnNode> points, String owner, MethodNode method) {
        Map<AbstractInsnNode, State> states =
                TypeFlow.before(owner, method, insn -> points.contains(insn) || isConstructorCall(insn));
        Set<Object> deferred = new HashSet<>();
        states.forEach((insn, state) -> {
            if (points.contains(insn)) {
                Stream.concat(state.locals().stream(), state.stack().stream())
                        .filter(AbstractInsnNode.class::isInstance)
                        .forEach(deferred::add);
            }
        });
        relabel(method, deferred);
        for (Object allocation : deferred) {
            method.instructions.insert(
                    (AbstractInsnNode) allocation, new CodeBuilder().op(POP).op(ACONST_NULL).list);
        }
        int firstTemporary = method.maxLocals;
        states.forEach((insn, state) -> {
            if (isConstructorCall(insn)) {
                allocateAt((MethodInsnNode) insn, state, deferred, method, firstTemporary);
            }
        });
    }

    private static boolean isConstructorCall(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call && call.name.equals("<init>");
    }

    /**
     * A frame names an unconstructed object by the label of its {@code new}. Deferred ones become null; the others get
     * a label of their own, which stays with the instruction when later stages insert code before it.
     */
    private static void relabel(MethodNode method, Set<Object> deferred) {
        Map<AbstractInsnNode, LabelNode> labels = new HashMap<>();
        UnaryOperator<Object> replacement = type -> {
            if (!(type instanceof LabelNode label)) {
                return type;
            }
            AbstractInsnNode allocation = Instructions.executed(label);
            return deferred.contains(allocation) ? NULL : labels.computeIfAbsent(allocation, key -> new LabelNode());
        };
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof FrameNode frame) {
                frame.local.replaceAll(replacement);
                frame.stack.replaceAll(replacement);
            }
        }
        labels.forEach(method.instructions::insertBefore);
    }

    private static void allocateAt(
            MethodInsnNode call, State state, Set<Object> deferred, MethodNode method, int firstTemporary) {
        List<Type> arguments = Types.arguments(call.desc);
        List<Object> below = state.stack().subList(0, state.stack().size() - arguments.size());
        Object allocation = below.get(below.size() - 1);
        if (!deferred.contains(allocation)) {
            return;
        }
        int copies = Collections.frequency(below, allocation);
        if (below.indexOf(allocation) != below.size() - copies) {
            throw new WeaveException(
                    "cannot suspend in the arguments of a constructor that " + method.name
                            + " calls in a way that no Java compiler does. Evaluate them into variables first",
                    Instructions.line(call),
                    null);
        }
        CodeBuilder before = new CodeBuilder().storeAll(arguments, firstTemporary);
        for (int i = 0; i < copies; i++) {
            before.op(POP);
        }
        before.type(NEW, call.owner).op(DUP).loadAll(arguments, firstTemporary);

        CodeBuilder after = new CodeBuilder();
        for (int slot = 0; slot < state.locals().size(); slot++) {
            if (allocation.equals(state.locals().get(slot))) {
                after.op(DUP).astore(slot);
            }
        }
        if (copies == 1) {
            after.op(POP);
        }
        for (int i = 2; i < copies; i++) {
            after.op(DUP);
        }
        method.instructions.insertBefore(call, before.list);
        method.instructions.insert(call, after.list);
        method.maxLocals = Math.max(method.maxLocals, firstTemporary + Types.size(arguments));
    }
}
