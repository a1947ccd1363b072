package dev.weft.compiler.weave.resource;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.MONITOREXIT;
import static org.objectweb.asm.Opcodes.TOP;

import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.ForEachLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The instructions that run inside a for-each statement. Bytecode does not say where that ends, so it is worked out.
 *
 * <p>The statement's code goes on for as long as the stack map frames list its iterator. But it also holds what a {@code
 * return} or {@code break} runs on its way out of the statements around the loop: their {@code finally} blocks, the
 * closing of their resources, and the release of their monitors. That code is outside the loop, and can be told by the
 * fact that those statements' own handlers do not cover it.
 */
final class LoopBody {
    /** The handlers around the whole loop, innermost first. */
    final List<TryCatchBlockNode> enclosing;

    private final MethodNode method;
    private final int slot;
    private final JumpInsnNode test;
    private final int first;
    private final int end;
    private final Set<AbstractInsnNode> inside = new HashSet<>();

    LoopBody(MethodNode method, ForEachLoop loop, JumpInsnNode test, ControlFlow flow) {
        this.method = method;
        this.slot = loop.slot();
        this.test = test;
        this.enclosing = Instructions.handlers(method, loop.store());
        this.first = indexOf(loop.store()) + 1;
        this.end = findEnd(loop);
        Deque<AbstractInsnNode> work = new ArrayDeque<>(List.of(loop.store().getNext()));
        while (!work.isEmpty()) {
            AbstractInsnNode insn = Instructions.executed(work.pop());
            if (mayBeInside(insn) && inside.add(insn)) {
                work.addAll(flow.successorsOf(insn));
                Instructions.handlers(method, insn).forEach(block -> work.add(block.handler));
            }
        }
    }

    boolean contains(AbstractInsnNode insn) {
        return inside.contains(insn);
    }

    /** Whether going from an instruction of the loop to a node leaves the loop while it may have elements left. */
    boolean leavesEarly(AbstractInsnNode from, AbstractInsnNode to) {
        return from != test && !contains(Instructions.executed(to));
    }

    boolean isEnclosing(TryCatchBlockNode block) {
        return enclosing.stream().anyMatch(outer -> outer.handler == block.handler);
    }

    /** javac tests at the top, and jumps out. Eclipse's compiler tests at the bottom, and jumps back. */
    private int findEnd(ForEachLoop loop) {
        if (test.getOpcode() == IFNE && indexOf(test.label) < indexOf(test)) {
            return indexOf(test) + 1;
        }
        AbstractInsnNode node = loop.store();
        while (node.getNext() != null
                && !(node == test.label && indexOf(node) > indexOf(loop.next()))
                && !(node instanceof FrameNode frame && !listsIterator(frame))) {
            node = node.getNext();
        }
        return indexOf(node) + 1;
    }

    private boolean listsIterator(FrameNode frame) {
        int next = 0;
        for (Object type : frame.local) {
            if (next == slot) {
                return !TOP.equals(type);
            }
            next += Types.slots(type);
        }
        return false;
    }

    private boolean mayBeInside(AbstractInsnNode insn) {
        if (indexOf(insn) < first
                || indexOf(insn) >= end
                || Instructions.isReturn(insn)
                || releasesOuterMonitor(insn)) {
            return false;
        }
        Set<LabelNode> handlers = Instructions.handlers(method, insn).stream()
                .map(block -> block.handler)
                .collect(Collectors.toSet());
        return enclosing.stream().allMatch(block -> handlers.contains(block.handler));
    }

    /** The release of a monitor is covered by its own handler. An outer one is held in an earlier slot. */
    private boolean releasesOuterMonitor(AbstractInsnNode insn) {
        return insn.getOpcode() == ALOAD
                && ((VarInsnNode) insn).var < slot
                && Instructions.executed(insn.getNext()).getOpcode() == MONITOREXIT;
    }

    private int indexOf(AbstractInsnNode node) {
        return method.instructions.indexOf(node);
    }
}
