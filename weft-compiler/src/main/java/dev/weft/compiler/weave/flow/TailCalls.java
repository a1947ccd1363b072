package dev.weft.compiler.weave.flow;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import java.util.Collection;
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

    /** Whether a method is a lambda or the like, which has nothing left to do once any of these calls has returned. */
    public static boolean onlyForwards(MethodNode method, Collection<MethodInsnNode> calls) {
        return (method.access & Opcodes.ACC_SYNTHETIC) != 0
                && !calls.isEmpty()
                && calls.stream().allMatch(call -> forwards(method, call));
    }

    private static boolean forwards(MethodNode method, MethodInsnNode call) {
        Type result = Type.getReturnType(call.desc);
        boolean drops = Type.getReturnType(method.desc).getSort() == Type.VOID;
        AbstractInsnNode next = Instructions.after(call);
        while (next.getOpcode() == Opcodes.CHECKCAST
                || (drops && (next.getOpcode() == Opcodes.POP || next.getOpcode() == Opcodes.POP2))
                || (result.getSort() == Type.VOID && next.getOpcode() == Opcodes.ACONST_NULL)
                || isBoxing(next, result)) {
            result = next.getOpcode() == Opcodes.CHECKCAST ? result : Abi.OBJECT_TYPE;
            next = Instructions.after(next);
        }
        return next.getOpcode() == (drops ? Opcodes.RETURN : Opcodes.ARETURN)
                && Instructions.handlers(method, call).isEmpty();
    }

    private static boolean isBoxing(AbstractInsnNode insn, Type primitive) {
        return !Types.isReference(primitive)
                && insn instanceof MethodInsnNode box
                && box.name.equals("valueOf")
                && box.owner.matches("java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double)")
                && box.desc.startsWith("(" + primitive + ")");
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
