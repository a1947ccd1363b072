package dev.weft.compiler.weave.flow;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Instructions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** The code from a label to the last of the jumps back to it. */
public record Loop(MethodNode method, LabelNode head, List<AbstractInsnNode> backEdges) {
    public static final int UNBOUNDED = -1;

    /** What a call to one of the JDK's small methods counts as, in instructions. */
    private static final int CALL_COST = 20;

    private static final Set<String> SMALL_CLASSES = Set.of("java/lang/Math", "java/lang/StrictMath");
    private static final Set<String> BOX_CLASSES =
            Set.of("java/lang/Integer", "java/lang/Long", "java/lang/Float", "java/lang/Double", "java/lang/Character");
    private static final Set<String> SMALL_METHODS = Set.of("java/lang/String.charAt", "java/lang/String.length");

    public static List<Loop> findAll(MethodNode method) {
        Map<LabelNode, Loop> loops = new LinkedHashMap<>();
        for (AbstractInsnNode insn : method.instructions) {
            for (LabelNode target : Instructions.targets(insn)) {
                if (method.instructions.indexOf(target) < method.instructions.indexOf(insn)) {
                    loops.computeIfAbsent(target, head -> new Loop(method, head, new ArrayList<>()))
                            .backEdges
                            .add(insn);
                }
            }
        }
        return List.copyOf(loops.values());
    }

    /** The stack map frame of the head. */
    public FrameNode frame() {
        return Instructions.frameAt(head);
    }

    public AbstractInsnNode last() {
        return backEdges.get(backEdges.size() - 1);
    }

    private boolean contains(AbstractInsnNode insn) {
        int index = method.instructions.indexOf(insn);
        return method.instructions.indexOf(head) <= index && index <= method.instructions.indexOf(last());
    }

    /** The try blocks that start with the body, as opposed to those that start with the loop and are around it. */
    public List<TryCatchBlockNode> blocksOpeningInside() {
        List<TryCatchBlockNode> around = Instructions.handlers(method, last());
        return method.tryCatchBlocks.stream()
                .filter(block -> block.start == head)
                .filter(block -> around.stream().noneMatch(outer -> outer.handler == block.handler))
                .toList();
    }

    /**
     * The most instructions that an iteration can take. It is {@link #UNBOUNDED} if there is a call, an allocation or
     * another loop inside; and also if there is a way in other than the head, or a way back other than a plain jump.
     */
    public int boundedCost() {
        int cost = 0;
        for (AbstractInsnNode insn : method.instructions) {
            boolean inside = contains(insn);
            for (LabelNode target : Instructions.targets(insn)) {
                boolean back = method.instructions.indexOf(target) < method.instructions.indexOf(insn);
                if (target == head ? back && !(insn instanceof JumpInsnNode) : contains(target) && (back || !inside)) {
                    return UNBOUNDED;
                }
            }
            if (inside && isOpenEnded(insn)) {
                return UNBOUNDED;
            }
            if (inside && insn.getOpcode() >= 0) {
                cost += insn instanceof MethodInsnNode ? CALL_COST : 1;
            }
        }
        return method.tryCatchBlocks.stream().anyMatch(block -> contains(block.handler)) ? UNBOUNDED : cost;
    }

    private static boolean isOpenEnded(AbstractInsnNode insn) {
        if (insn instanceof MethodInsnNode call) {
            boolean onPrimitives = BOX_CLASSES.contains(call.owner) && !call.desc.contains(";");
            return !onPrimitives
                    && !SMALL_CLASSES.contains(call.owner)
                    && !SMALL_METHODS.contains(call.owner + "." + call.name);
        }
        return switch (insn.getOpcode()) {
            case INVOKEDYNAMIC, NEWARRAY, ANEWARRAY, MULTIANEWARRAY, MONITORENTER -> true;
            default -> false;
        };
    }

    /**
     * The head of {@code for (; i < limit; i++)}, where nothing else changes {@code i} or the limit.
     *
     * @param type {@code int} or {@code long}
     * @param limit the instructions that push the limit
     * @param all those, between the load of {@code i} and the jump out
     */
    public record CountedTest(Type type, int index, List<AbstractInsnNode> limit, List<AbstractInsnNode> all) {}

    /** The loop's test, if it is a counted one. */
    public Optional<CountedTest> countedTest() {
        if (!(frame().getNext() instanceof VarInsnNode index)
                || (index.getOpcode() != ILOAD && index.getOpcode() != LLOAD)) {
            return Optional.empty();
        }
        boolean wide = index.getOpcode() == LLOAD;
        List<AbstractInsnNode> all = new ArrayList<>(List.of(index));
        AbstractInsnNode insn = index.getNext();
        for (; isInvariant(insn); insn = insn.getNext()) {
            all.add(insn);
        }
        List<AbstractInsnNode> limit = List.copyOf(all.subList(1, all.size()));
        if (insn.getOpcode() == LCMP) {
            all.add(insn);
            insn = insn.getNext();
        }
        all.add(insn);
        boolean counted = insn.getOpcode() == (wide ? IFGE : IF_ICMPGE)
                && !contains(((JumpInsnNode) insn).label)
                && backEdges.size() == 1
                && last().getOpcode() == GOTO
                && endsWithIncrement(index.var)
                && writes(index.var) == 1
                && isOneValue(limit);
        return counted
                ? Optional.of(new CountedTest(wide ? Type.LONG_TYPE : Type.INT_TYPE, index.var, limit, all))
                : Optional.empty();
    }

    private boolean endsWithIncrement(int slot) {
        AbstractInsnNode insn = last().getPrevious();
        if (insn instanceof IincInsnNode step) {
            return step.incr == 1 && step.var == slot;
        }
        for (int opcode : List.of(LSTORE, LADD, LCONST_1, LLOAD)) {
            if (insn.getOpcode() != opcode || (insn instanceof VarInsnNode access && access.var != slot)) {
                return false;
            }
            insn = insn.getPrevious();
        }
        return true;
    }

    private boolean isInvariant(AbstractInsnNode insn) {
        return switch (insn.getOpcode()) {
            case ILOAD, LLOAD, ALOAD -> writes(((VarInsnNode) insn).var) == 0;
            case BIPUSH, SIPUSH, LDC, ARRAYLENGTH, I2L, IADD, ISUB, IMUL, LADD, LSUB, LMUL -> true;
            default -> insn.getOpcode() >= ICONST_M1 && insn.getOpcode() <= LCONST_1;
        };
    }

    /** Whether the instructions push one value without touching what lies under it, as in {@code i < n - 1}. */
    private static boolean isOneValue(List<AbstractInsnNode> code) {
        int depth = 0;
        for (AbstractInsnNode insn : code) {
            depth += switch (insn.getOpcode()) {
                case IADD, ISUB, IMUL, LADD, LSUB, LMUL -> -1;
                case ARRAYLENGTH, I2L -> 0;
                default -> 1;
            };
            if (depth < 1) {
                return false;
            }
        }
        return depth == 1;
    }

    private int writes(int slot) {
        int count = 0;
        for (AbstractInsnNode insn = head; insn != last(); insn = insn.getNext()) {
            count += Instructions.writes(insn, slot) ? 1 : 0;
        }
        return count;
    }
}
