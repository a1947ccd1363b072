package dev.weft.compiler.weave.machine;

import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.flow.ControlFlow;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Finds the handlers that cannot see the stack trace of what they catch, and so need not have it mended. */
final class CaughtTraces {
    private CaughtTraces() {}

    /** Whether a handler does anything with its exception but ask for the message, or for a number or a flag. */
    static boolean maySee(LabelNode handler, InsnList code, ControlFlow flow) {
        if (!(Instructions.executed(handler) instanceof VarInsnNode store) || store.getOpcode() != Opcodes.ASTORE) {
            return true;
        }
        BitSet visited = new BitSet();
        Deque<Integer> work = new ArrayDeque<>(List.of(code.indexOf(store) + 1));
        while (!work.isEmpty()) {
            int index = work.pop();
            AbstractInsnNode insn = code.get(index);
            if (visited.get(index) || Instructions.writes(insn, store.var)) {
                continue;
            }
            if (insn instanceof VarInsnNode load && load.var == store.var && !isHarmless(load.getNext())) {
                return true;
            }
            visited.set(index);
            IntStream.concat(flow.successors(index), flow.handlers(index)).forEach(work::push);
        }
        return false;
    }

    private static boolean isHarmless(AbstractInsnNode use) {
        if (!(Instructions.executed(use) instanceof MethodInsnNode call)
                || call.getOpcode() != Opcodes.INVOKEVIRTUAL
                || !call.desc.startsWith("()")) {
            return false;
        }
        int result = Type.getReturnType(call.desc).getSort();
        return call.name.equals("getMessage") || (result != Type.VOID && result < Type.ARRAY);
    }
}
