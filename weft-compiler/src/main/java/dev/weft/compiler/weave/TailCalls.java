package dev.weft.compiler.weave;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Recognises calls that leave their method nothing to do, so that it needs no frame to suspend in them. */
final class TailCalls {
    private TailCalls() {}

    /** With {@code nullIsVoid}, a method may drop the result, or return null after a call that has none. */
    static boolean isTail(MethodNode method, MethodInsnNode call, boolean nullIsVoid) {
        AbstractInsnNode next = skip(after(call), Opcodes.CHECKCAST);
        if (nullIsVoid) {
            next = skip(skip(next, Opcodes.POP), Opcodes.ACONST_NULL);
        }
        return Instructions.isReturn(next)
                && Instructions.handlers(method, call).isEmpty();
    }

    private static AbstractInsnNode skip(AbstractInsnNode insn, int opcode) {
        return insn.getOpcode() == opcode ? after(insn) : insn;
    }

    private static AbstractInsnNode after(AbstractInsnNode insn) {
        AbstractInsnNode next = Instructions.executed(insn.getNext());
        return next.getOpcode() == Opcodes.GOTO ? Instructions.executed(((JumpInsnNode) next).label) : next;
    }
}
