package dev.weft.compiler.weave.plain;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;

import dev.weft.compiler.weave.code.Types;
import java.util.ArrayDeque;
import java.util.Deque;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds whether a twin reads its strand. A twin may begin by moving its hidden arguments to slots that nothing else
 * uses. That move is no use of the strand; every other load of it is.
 */
final class StrandUse {
    private StrandUse() {}

    static boolean occursIn(ClassNode owner, MethodNode twin) {
        // The strand and the frame are the last two parameters.
        int parameter = Types.size(Types.parameters(owner, twin)) - 2;
        int home = parameter;
        Deque<Integer> loaded = new ArrayDeque<>();
        AbstractInsnNode insn = twin.instructions.getFirst();
        for (; insn instanceof VarInsnNode load && load.getOpcode() == ALOAD; insn = insn.getNext()) {
            loaded.push(load.var);
        }
        for (; insn instanceof VarInsnNode store && store.getOpcode() == ASTORE; insn = insn.getNext()) {
            if (Integer.valueOf(parameter).equals(loaded.poll())) {
                home = store.var;
            }
        }
        for (; insn != null; insn = insn.getNext()) {
            if (insn instanceof VarInsnNode load && load.getOpcode() == ALOAD && load.var == home) {
                return true;
            }
        }
        return loaded.contains(parameter);
    }
}
