package dev.weft.compiler.weave.flow;

import dev.weft.compiler.weave.code.Instructions;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Recognises calls that leave their method nothing to do, so that it needs no frame to suspend in them. */
public final class TailCalls {
    private TailCalls() {}

    /** With {@code nullIsVoid}, a method may drop the result, or return null after a call that has none. */
    public static boolean isTail(MethodNode method, MethodInsnNode call, boolean nullIsVoid) {
        AbstractInsnNode next = skip(Instructions.after(call), Opcodes.CHECKCAST);
        if (nullIsVoid) {
            next = skip(skip(next, Opcodes.POP), Opcodes.ACONST_NULL);
        }
        return Instructions.isReturn(next)
                && Instructions.handlers(method, call).isEmpty();
    }

    /** Whether a call is a tail call as a reader of the source would see it. */
    public static boolean passesResultOn(MethodNode method, MethodInsnNode call) {
        Type result = Type.getReturnType(call.desc);
        AbstractInsnNode next = following(call.getNext());
        boolean passedOn;
        if (result.getSort() == Type.BOOLEAN
                && (next.getOpcode() == Opcodes.IFEQ || next.getOpcode() == Opcodes.IFNE)) {
            // As in "return n == 0 || isOdd(n - 1)", where javac tests the result only to make it again.
            AbstractInsnNode taken = ((JumpInsnNode) next).label;
            passedOn = returns(next.getOpcode() == Opcodes.IFEQ ? taken : next.getNext(), Opcodes.ICONST_0)
                    && returns(next.getOpcode() == Opcodes.IFEQ ? next.getNext() : taken, Opcodes.ICONST_1);
        } else if (next.getOpcode() == Opcodes.POP || next.getOpcode() == Opcodes.POP2) {
            passedOn = result.getSize() > 0 && following(next.getNext()).getOpcode() == Opcodes.RETURN;
        } else {
            AbstractInsnNode last = next.getOpcode() == Opcodes.CHECKCAST ? following(next.getNext()) : next;
            passedOn = last.getOpcode() == result.getOpcode(Opcodes.IRETURN);
        }
        return passedOn && Instructions.handlers(method, call).isEmpty();
    }

    private static boolean returns(AbstractInsnNode from, int constant) {
        AbstractInsnNode push = following(from);
        return push.getOpcode() == constant && following(push.getNext()).getOpcode() == Opcodes.IRETURN;
    }

    /** The next instruction that is not a jump. The limit is for a loop that has nothing else in it. */
    private static AbstractInsnNode following(AbstractInsnNode node) {
        AbstractInsnNode insn = Instructions.executed(node);
        for (int jumps = 0; insn.getOpcode() == Opcodes.GOTO && jumps < 64; jumps++) {
            insn = Instructions.executed(((JumpInsnNode) insn).label);
        }
        return insn;
    }

    private static AbstractInsnNode skip(AbstractInsnNode insn, int opcode) {
        return insn.getOpcode() == opcode ? Instructions.after(insn) : insn;
    }
}
