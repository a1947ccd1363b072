package dev.weft.compiler.weave.flow;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds the instruction that made an operand. Its answers hold only until the method is changed. */
public final class Operands {
    /**
     * A value that stays on the stack from the one instruction that makes it to the one that uses it.
     *
     * @param depth how many values lie under it
     */
    public record Operand(AbstractInsnNode producer, List<TypeInsnNode> casts, AbstractInsnNode consumer, int depth) {
        /** Tells the casts and the stack map frames on its way that it now has another type. */
        public void retype(Type type) {
            casts.forEach(cast -> cast.desc = type.getInternalName());
            for (AbstractInsnNode node = producer; node != consumer; node = node.getNext()) {
                if (node instanceof FrameNode frame) {
                    frame.stack.set(depth, type.getInternalName());
                }
            }
        }
    }

    private final InsnList code;
    private final ControlFlow flow;
    private final Set<AbstractInsnNode> handlers = new HashSet<>();
    private final Map<AbstractInsnNode, TypeFlow.State> states;

    public Operands(String owner, MethodNode method) {
        code = method.instructions;
        flow = new ControlFlow(method);
        method.tryCatchBlocks.forEach(block -> handlers.add(block.handler));
        states = TypeFlow.before(
                owner,
                method,
                node -> node.getOpcode() >= 0 || (node.getPrevious() != null && pushes(node.getPrevious())));
    }

    public ControlFlow flow() {
        return flow;
    }

    /** The receiver of a call. */
    public Optional<Operand> receiverOf(MethodInsnNode call) {
        return find(call, Type.getArgumentCount(call.desc));
    }

    /** An argument of a call, counted from zero. */
    public Optional<Operand> argumentOf(MethodInsnNode call, int index) {
        return find(call, Type.getArgumentCount(call.desc) - 1 - index);
    }

    /** The operand that has so many others above it. Empty if it may come from several places, or is duplicated. */
    public Optional<Operand> find(AbstractInsnNode consumer, int above) {
        int depth = heightBefore(consumer) - 1 - above;
        List<TypeInsnNode> casts = new ArrayList<>();
        for (AbstractInsnNode node = consumer.getPrevious(); node != null; node = node.getPrevious()) {
            if (handlers.contains(node) || mayDuplicate(node, depth)) {
                return Optional.empty();
            }
            if (pushes(node) && heightBefore(node.getNext()) == depth + 1) {
                if (node.getOpcode() != CHECKCAST) {
                    return flow.isEnteredOnlyAt(code.indexOf(node), code.indexOf(consumer))
                            ? Optional.of(new Operand(node, casts, consumer, depth))
                            : Optional.empty();
                }
                casts.add((TypeInsnNode) node);
            }
        }
        return Optional.empty();
    }

    /** Whether an instruction copies or moves the value at a depth. It reaches down by slots, of which a long takes two. */
    private boolean mayDuplicate(AbstractInsnNode node, int depth) {
        int reach = switch (node.getOpcode()) {
            case DUP -> 1;
            case DUP_X1, DUP2, SWAP -> 2;
            case DUP_X2, DUP2_X1 -> 3;
            case DUP2_X2 -> 4;
            default -> 0;
        };
        if (reach == 0) {
            return false;
        }
        List<Object> stack = Objects.requireNonNull(states.get(node)).stack();
        return stack.stream().skip(depth + 1L).mapToInt(Types::slots).sum() < reach;
    }

    private int heightBefore(AbstractInsnNode node) {
        return Objects.requireNonNull(states.get(node)).stack().size();
    }

    /** Whether the value on top of the stack after a node is one that the node put there. */
    private static boolean pushes(AbstractInsnNode node) {
        int opcode = node.getOpcode();
        if (node instanceof MethodInsnNode call) {
            return Type.getReturnType(call.desc).getSize() > 0;
        }
        return switch (opcode) {
            case NOP, POP, POP2, IINC, PUTFIELD, PUTSTATIC, ATHROW, MONITORENTER, MONITOREXIT -> false;
            default ->
                opcode >= 0
                        && !(opcode >= ISTORE && opcode <= SASTORE)
                        && !Instructions.isReturn(node)
                        && Instructions.targets(node).isEmpty();
        };
    }
}
