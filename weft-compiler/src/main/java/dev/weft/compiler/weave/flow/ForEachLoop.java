package dev.weft.compiler.weave.flow;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A for-each loop over an {@code Iterable}. An iterator can be neither copied nor stored, so a frame that is suspended
 * inside such a loop also keeps what the loop runs over and how far it has come.
 *
 * @param start the call to {@code iterator()}
 * @param store the instruction that stores its result
 * @param hasNext the call to {@code hasNext()}
 * @param next the call to {@code next()}
 * @param end the first node at which the slot holds something else, or the method's last
 */
public record ForEachLoop(
        MethodInsnNode start, VarInsnNode store, MethodInsnNode hasNext, MethodInsnNode next, AbstractInsnNode end) {
    /**
     * Finds each unnamed iterator that is used for one {@code hasNext()}, one {@code next()} and nothing else. A compiler puts
     * all of a for-each's calls on one line, which tells it from most loops that were written out by hand.
     */
    public static List<ForEachLoop> findAll(MethodNode method) {
        List<ForEachLoop> loops = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode start
                    && start.name.equals("iterator")
                    && start.desc.startsWith("()")
                    && start.getOpcode() != Opcodes.INVOKESTATIC
                    && start.getOpcode() != Opcodes.INVOKESPECIAL
                    && Instructions.executed(start.getNext()) instanceof VarInsnNode store
                    && store.getOpcode() == Opcodes.ASTORE) {
                addIfLoop(method, start, store, loops);
            }
        }
        return loops;
    }

    /** Sees to it that no loop over an iterator that is declared on one of these lines is taken for a for-each. */
    public static void exempt(MethodNode method, Set<Integer> lines) {
        for (ForEachLoop loop : findAll(method)) {
            if (lines.contains(Instructions.line(loop.start))) {
                method.instructions.insert(loop.start, new InsnNode(Opcodes.NOP));
            }
        }
    }

    private static void addIfLoop(MethodNode method, MethodInsnNode start, VarInsnNode store, List<ForEachLoop> loops) {
        Map<String, MethodInsnNode> uses = new HashMap<>();
        AbstractInsnNode insn = store.getNext();
        for (; insn.getNext() != null && !Instructions.writes(insn, store.var); insn = insn.getNext()) {
            if (insn instanceof VarInsnNode load && load.var == store.var && !isForRuntime(load)) {
                if (isNamedByUser(method, load)
                        || !(Instructions.executed(load.getNext()) instanceof MethodInsnNode use)
                        || uses.put(use.name, use) != null) {
                    return;
                }
            }
        }
        MethodInsnNode next = uses.get("next");
        MethodInsnNode hasNext = uses.get("hasNext");
        if (next != null
                && hasNext != null
                && uses.size() == 2
                && Instructions.line(hasNext) == Instructions.line(next)) {
            loops.add(new ForEachLoop(start, store, hasNext, next, insn));
        }
    }

    /** An earlier stage may have added code that steps or closes the loop's generator. */
    private static boolean isForRuntime(VarInsnNode load) {
        return load.getNext() instanceof MethodInsnNode call && call.owner.startsWith(Abi.GENERATOR);
    }

    /** Where the iterator lives. */
    public int slot() {
        return store.var;
    }

    /** Inside a lambda, newer versions of javac list their own iterator among the variables. */
    private static boolean isNamedByUser(MethodNode method, VarInsnNode load) {
        return Instructions.variable(method, load.var, load)
                .filter(variable -> !variable.name.equals("i$"))
                .isPresent();
    }

    public boolean spans(MethodNode method, AbstractInsnNode insn) {
        int index = method.instructions.indexOf(insn);
        return method.instructions.indexOf(start) < index && index < method.instructions.indexOf(end);
    }
}
