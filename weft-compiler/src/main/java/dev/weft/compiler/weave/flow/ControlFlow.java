package dev.weft.compiler.weave.flow;

import dev.weft.compiler.weave.code.Instructions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method's control-flow graph, exception edges included, and the two analyses that follow it. */
public final class ControlFlow {
    private final InsnList code;
    private final List<int[]> successors = new ArrayList<>();
    private final List<int[]> handlers = new ArrayList<>();

    public ControlFlow(MethodNode method) {
        code = method.instructions;
        for (AbstractInsnNode insn : code) {
            successors.add(indices(following(insn)));
            handlers.add(indices(insn.getOpcode() < 0 ? List.of() : reachableHandlers(method, insn)));
        }
    }

    private int[] indices(List<AbstractInsnNode> nodes) {
        return nodes.stream().mapToInt(code::indexOf).toArray();
    }

    private static List<AbstractInsnNode> following(AbstractInsnNode insn) {
        List<AbstractInsnNode> next = new ArrayList<>(Instructions.targets(insn));
        if (fallsThrough(insn) && insn.getNext() != null) {
            next.add(insn.getNext());
        }
        return next;
    }

    /** Whether the node after this one may run next. */
    public static boolean fallsThrough(AbstractInsnNode insn) {
        return switch (insn.getOpcode()) {
            case Opcodes.GOTO, Opcodes.ATHROW, Opcodes.TABLESWITCH, Opcodes.LOOKUPSWITCH -> false;
            default -> !Instructions.isReturn(insn);
        };
    }

    /** The nodes that may run right after this one, unless it throws. */
    public List<AbstractInsnNode> successorsOf(AbstractInsnNode node) {
        return Arrays.stream(successors.get(code.indexOf(node)))
                .mapToObj(code::get)
                .toList();
    }

    /** The nodes that may run right before this one, other than by throwing. */
    public List<AbstractInsnNode> predecessorsOf(AbstractInsnNode node) {
        return Arrays.stream(code.toArray())
                .filter(each -> successorsOf(each).contains(node))
                .toList();
    }

    private static List<AbstractInsnNode> reachableHandlers(MethodNode method, AbstractInsnNode insn) {
        List<AbstractInsnNode> reachable = new ArrayList<>();
        for (TryCatchBlockNode block : Instructions.handlers(method, insn)) {
            reachable.add(block.handler);
            if (block.type == null) {
                break;
            }
        }
        return reachable;
    }

    /** The indices of the instructions that may run next, if this one does not throw. */
    public IntStream successors(int index) {
        return Arrays.stream(successors.get(index));
    }

    /** The indices of the handlers that may catch what this instruction throws. */
    public IntStream handlers(int index) {
        return Arrays.stream(handlers.get(index));
    }

    /** For each instruction index, the slots that may be read before they are next written. */
    public IntFunction<BitSet> liveness() {
        BitSet[] live = new BitSet[code.size()];
        Arrays.setAll(live, i -> new BitSet());
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = live.length - 1; i >= 0; i--) {
                BitSet before = new BitSet();
                for (int successor : successors.get(i)) {
                    before.or(live[successor]);
                }
                if (code.get(i) instanceof VarInsnNode access) {
                    before.set(access.var, !Instructions.isStore(access));
                } else if (code.get(i) instanceof IincInsnNode increment) {
                    before.set(increment.var);
                }
                for (int handler : handlers.get(i)) {
                    before.or(live[handler]);
                }
                changed |= !before.equals(live[i]);
                live[i] = before;
            }
        }
        return index -> live[index];
    }

    /** Whether no instruction outside a range leads into it, other than to its first. */
    public boolean isEnteredOnlyAt(int first, int last) {
        return IntStream.range(0, code.size())
                .filter(index -> index < first || index > last)
                .flatMap(this::successors)
                .noneMatch(target -> first < target && target <= last);
    }

    /** The instructions that run inside a {@code synchronized} block. */
    public Set<AbstractInsnNode> underMonitor() {
        record Visit(int index, int monitors) {}
        Set<AbstractInsnNode> held = new HashSet<>();
        BitSet seen = new BitSet();
        Deque<Visit> work = new ArrayDeque<>(List.of(new Visit(0, 0)));
        while (!work.isEmpty()) {
            Visit visit = work.pop();
            if (seen.get(visit.index)) {
                continue;
            }
            seen.set(visit.index);
            AbstractInsnNode insn = code.get(visit.index);
            if (visit.monitors > 0) {
                held.add(insn);
            }
            int change =
                    insn.getOpcode() == Opcodes.MONITORENTER ? 1 : insn.getOpcode() == Opcodes.MONITOREXIT ? -1 : 0;
            for (int successor : successors.get(visit.index)) {
                work.push(new Visit(successor, visit.monitors + change));
            }
            for (int handler : handlers.get(visit.index)) {
                work.add(new Visit(handler, visit.monitors));
            }
        }
        return held;
    }
}
