package dev.weft.compiler.weave.flow;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Instructions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
     * If this is {@code for (; i < limit; i++)}, where nothing else changes {@code i} or the limit: the load of {@code i},
     * the instructions that push the limit, and the jump out. Otherwise empty.
     */
    public List<AbstractInsnNode> countedTest() {
        List<AbstractInsnNode> test = new ArrayList<>();
        AbstractInsnNode insn = frame().getNext();
        for (; isInvariantStep(insn, test.isEmpty()); insn = insn.getNext()) {
            test.add(insn);
        }
        boolean counted = test.size() >= 2
                && insn.getOpcode() == IF_ICMPGE
                && !contains(((JumpInsnNode) insn).label)
                && backEdges.size() == 1
                && last().getOpcode() == GOTO
                && last().getPrevious() instanceof IincInsnNode step
                && step.incr == 1
                && step.var == ((VarInsnNode) test.get(0)).var
                && writes(step.var) == 1
                && isOneValue(test.subList(1, test.size()));
        test.add(insn);
        return counted ? test : List.of();
    }

    private boolean isInvariantStep(AbstractInsnNode insn, boolean first) {
        if (first) {
            return insn.getOpcode() == ILOAD;
        }
        return switch (insn.getOpcode()) {
            case ILOAD, ALOAD -> writes(((VarInsnNode) insn).var) == 0;
            case BIPUSH, SIPUSH, LDC, ARRAYLENGTH, IADD, ISUB, IMUL -> true;
            default -> insn.getOpcode() >= ICONST_M1 && insn.getOpcode() <= ICONST_5;
        };
    }

    /** Whether the instructions push one value without touching what lies under it, as in {@code i < n - 1}. */
    private static boolean isOneValue(List<AbstractInsnNode> code) {
        int depth = 0;
        for (AbstractInsnNode insn : code) {
            depth += switch (insn.getOpcode()) {
                case IADD, ISUB, IMUL -> -1;
                case ARRAYLENGTH -> 0;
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
