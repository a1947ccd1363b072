package dev.weft.compiler.weave.generator;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;

import dev.weft.compiler.model.JdkMethods;
import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.flow.Operands;
import dev.weft.compiler.weave.flow.Operands.Operand;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds what one method does with a generator. It may put it in variables, test it for null, call its methods, and pass it
 * to {@code yieldAll}; any other use shares it. Closing a stream closes its generator, so the same goes for its stream and
 * for each stage of that.
 */
final class Escapes {
    /** Where a generator has several uses, the last of these that applies is its fate. */
    enum Fate {
        /** Only stepped, which gains nothing from being unshared. */
        STEPPED,
        CONSUMED,
        RETURNED,
        SHARED;

        Fate and(Fate other) {
            return compareTo(other) < 0 ? other : this;
        }
    }

    private final MethodNode method;
    private final Operands operands;
    private final boolean mayReturn;

    /** The instruction that uses each value, where that is one of the harmless uses. */
    private final Map<AbstractInsnNode, AbstractInsnNode> users = new HashMap<>();

    Escapes(String owner, MethodNode method, boolean mayReturn) {
        this.method = method;
        this.operands = new Operands(owner, method);
        this.mayReturn = mayReturn;
        for (AbstractInsnNode insn : method.instructions) {
            harmlessOperandOf(insn).ifPresent(operand -> users.put(operand.producer(), insn));
        }
    }

    private Optional<Operand> harmlessOperandOf(AbstractInsnNode insn) {
        if (insn instanceof MethodInsnNode call && call.getOpcode() != INVOKESTATIC) {
            if (ResourceTypes.isOut(call.owner) && call.name.equals("yieldAll")) {
                return operands.argumentOf(call, 0);
            }
            return ResourceTypes.isGenerator(call.owner) || isStream(call.owner)
                    ? operands.receiverOf(call)
                    : Optional.empty();
        }
        return switch (insn.getOpcode()) {
            case ASTORE, ARETURN, IFNULL, IFNONNULL, POP -> operands.find(insn, 0);
            default -> Optional.empty();
        };
    }

    private static boolean isStream(String name) {
        return JdkMethods.STREAMS.contains(name.replace('/', '.'));
    }

    /** The fate of the generator that a call returns. */
    Fate fateOf(MethodInsnNode origin) {
        return follow(origin, false, new HashSet<>());
    }

    private Fate follow(AbstractInsnNode producer, boolean isStream, Set<AbstractInsnNode> seen) {
        AbstractInsnNode user = users.get(producer);
        if (user == null) {
            return Fate.SHARED;
        }
        if (!seen.add(producer)) {
            return Fate.STEPPED;
        }
        if (user instanceof MethodInsnNode call) {
            if (isStream(Type.getReturnType(call.desc).getClassName())) {
                return Fate.CONSUMED.and(follow(call, true, seen));
            }
            if (isStream && (call.name.equals("iterator") || call.name.equals("spliterator"))) {
                return Fate.SHARED;
            }
            return call.name.equals("forEach") || call.name.equals("yieldAll") ? Fate.CONSUMED : Fate.STEPPED;
        }
        if (user.getOpcode() == ARETURN) {
            return mayReturn && !isStream ? Fate.RETURNED : Fate.SHARED;
        }
        Fate fate = Fate.STEPPED;
        if (user instanceof VarInsnNode store) {
            for (AbstractInsnNode load : loadsAfter(store)) {
                fate = fate.and(follow(load, isStream, seen));
            }
        }
        return fate;
    }

    /** The loads that may read what a store wrote. */
    private List<AbstractInsnNode> loadsAfter(VarInsnNode store) {
        List<AbstractInsnNode> loads = new ArrayList<>();
        Set<AbstractInsnNode> reached = new HashSet<>();
        Deque<AbstractInsnNode> work = new ArrayDeque<>(List.of(store.getNext()));
        while (!work.isEmpty()) {
            AbstractInsnNode node = work.pop();
            if (!reached.add(node)) {
                continue;
            }
            if (node.getOpcode() == ALOAD && ((VarInsnNode) node).var == store.var) {
                loads.add(node);
            }
            Instructions.handlers(method, node).forEach(block -> work.add(block.handler));
            if (!Instructions.writes(node, store.var)) {
                work.addAll(operands.flow().successorsOf(node));
            }
        }
        return loads;
    }
}
