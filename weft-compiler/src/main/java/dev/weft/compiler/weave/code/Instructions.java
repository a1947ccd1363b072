package dev.weft.compiler.weave.code;

import dev.weft.compiler.model.WeaveException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Questions about one place in a method's code. */
public final class Instructions {
    /** HotSpot's {@code HugeMethodLimit}: a method with more bytes of code only ever runs in the interpreter. */
    public static final int JIT_LIMIT = 8000;

    private Instructions() {}

    /** The first real instruction from {@code node} on, past labels, lines and frames; or the method's last node. */
    public static AbstractInsnNode executed(AbstractInsnNode node) {
        AbstractInsnNode insn = node;
        while (insn.getOpcode() < 0 && insn.getNext() != null) {
            insn = insn.getNext();
        }
        return insn;
    }

    /** The real instruction that runs after this one, past one {@code goto}. */
    public static AbstractInsnNode after(AbstractInsnNode insn) {
        AbstractInsnNode next = executed(insn.getNext());
        return next.getOpcode() == Opcodes.GOTO ? executed(((JumpInsnNode) next).label) : next;
    }

    /** Where a jump or a switch may go. */
    public static List<LabelNode> targets(AbstractInsnNode insn) {
        List<LabelNode> targets = new ArrayList<>();
        if (insn instanceof JumpInsnNode jump) {
            targets.add(jump.label);
        } else if (insn instanceof TableSwitchInsnNode table) {
            targets.addAll(table.labels);
            targets.add(table.dflt);
        } else if (insn instanceof LookupSwitchInsnNode lookup) {
            targets.addAll(lookup.labels);
            targets.add(lookup.dflt);
        }
        return targets;
    }

    /** The source line, or -1 if there are no line numbers. */
    public static int line(AbstractInsnNode insn) {
        for (AbstractInsnNode node = insn; node != null; node = node.getPrevious()) {
            if (node instanceof LineNumberNode line) {
                return line.line;
            }
        }
        return -1;
    }

    /** The line on which a method's code starts, or 0 if there are no line numbers. */
    public static int firstLine(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof LineNumberNode line) {
                return line.line;
            }
        }
        return 0;
    }

    /** The handlers that cover an instruction, in the order that the JVM tries them. */
    public static List<TryCatchBlockNode> handlers(MethodNode method, AbstractInsnNode insn) {
        return method.tryCatchBlocks.stream()
                .filter(block -> isBetween(method.instructions, insn, block.start, block.end))
                .toList();
    }

    /** The named variable in a slot, if the class was compiled with {@code -g}. */
    public static Optional<LocalVariableNode> variable(MethodNode method, int slot, AbstractInsnNode insn) {
        List<LocalVariableNode> variables = method.localVariables == null ? List.of() : method.localVariables;
        return variables.stream()
                .filter(local -> local.index == slot && isBetween(method.instructions, insn, local.start, local.end))
                .findFirst();
    }

    private static boolean isBetween(InsnList code, AbstractInsnNode insn, LabelNode start, LabelNode end) {
        return code.indexOf(start) <= code.indexOf(insn) && code.indexOf(insn) < code.indexOf(end);
    }

    public static boolean isStore(AbstractInsnNode insn) {
        return insn.getOpcode() >= Opcodes.ISTORE && insn.getOpcode() <= Opcodes.ASTORE;
    }

    public static boolean isReturn(AbstractInsnNode insn) {
        return insn.getOpcode() >= Opcodes.IRETURN && insn.getOpcode() <= Opcodes.RETURN;
    }

    /** Whether an instruction changes a slot, or either half of a wide value that it stores. */
    public static boolean writes(AbstractInsnNode insn, int slot) {
        if (insn instanceof VarInsnNode store && isStore(store)) {
            boolean wide = store.getOpcode() == Opcodes.LSTORE || store.getOpcode() == Opcodes.DSTORE;
            return store.var == slot || (wide && store.var + 1 == slot);
        }
        return insn instanceof IincInsnNode increment && increment.var == slot;
    }

    /** The stack map frame at a label, which must be the target of a jump or a handler. */
    public static FrameNode frameAt(LabelNode label) {
        AbstractInsnNode node = label;
        while (!(node instanceof FrameNode)) {
            node = node.getNext();
        }
        return (FrameNode) node;
    }

    /** An error on the line of an instruction. Its message is the method's name followed by {@code problem}. */
    public static WeaveException failure(ClassNode owner, MethodNode method, AbstractInsnNode where, String problem) {
        String message = owner.name.replace('/', '.') + "." + method.name + " " + problem;
        return new WeaveException(message, Math.max(0, line(where)), null);
    }
}
