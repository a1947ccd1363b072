package dev.weft.compiler.weave.generator;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.TailCalls;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Has each method that is given a generator's {@code out} count its suspending calls there, as the runtime's {@code Ports} explains. */
public final class DepthCounter {
    private static final int DEEP = 128;

    private DepthCounter() {}

    public static void countAll(ClassNode owner, MethodNode method, CallLinker calls) {
        List<Type> parameters = Types.parameters(owner, method);
        for (int i = 0; i < parameters.size(); i++) {
            if (isOut(parameters.get(i)) && calls.suspends(method) && !isFrameless(method)) {
                count(method, Types.size(parameters.subList(0, i)), calls);
            }
        }
    }

    private static boolean isFrameless(MethodNode method) {
        return (method.access & ACC_BRIDGE) != 0
                || method.name.contains(Abi.MARK)
                || ClassFiles.has(method, AnnotationNames.FRAMELESS);
    }

    private static void count(MethodNode method, int slot, CallLinker calls) {
        AbstractInsnNode[] code = method.instructions.toArray();
        if (Arrays.stream(code).anyMatch(insn -> Instructions.writes(insn, slot))) {
            method.instructions.insert(descend(slot, DEEP));
            return;
        }
        List<MethodInsnNode> suspending = Arrays.stream(code)
                .filter(insn -> insn instanceof MethodInsnNode call && calls.link(call) != Link.PLAIN)
                .map(MethodInsnNode.class::cast)
                .toList();
        // A snapshot leaves out the frame of a lambda that only forwards, so nothing may follow its call.
        boolean forwards = TailCalls.onlyForwards(method, suspending);
        for (MethodInsnNode call : suspending) {
            boolean passesOut = Types.arguments(call.desc).stream().anyMatch(DepthCounter::isOut);
            if (StepProfiler.isYield(call) || (forwards && passesOut)) {
                continue;
            }
            int weight = passesOut || ResourceTypes.isOut(call.owner) ? 1 : DEEP;
            method.instructions.insertBefore(call, descend(slot, weight));
            if (!forwards) {
                method.instructions.insert(call, descend(slot, -weight));
            }
        }
    }

    private static InsnList descend(int slot, int weight) {
        CodeBuilder code = new CodeBuilder().aload(slot).push(weight);
        return code.add(Abi.invoke(Abi.PORTS, "descend", Type.VOID_TYPE, Abi.PORT, Type.INT_TYPE)).list;
    }

    private static boolean isOut(Type type) {
        return ResourceTypes.isOut(type.getClassName());
    }
}
