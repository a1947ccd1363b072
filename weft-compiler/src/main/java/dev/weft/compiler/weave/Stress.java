package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy.Declaration;
import dev.weft.compiler.weave.code.Abi;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** What suspends under stress weaving: every method of the input that can. */
record Stress(Set<String> classes) {
    static final String TOO_LARGE = "too large once rewritten";

    boolean suspends(Declaration declaration) {
        var method = declaration.method();
        return classes.contains(declaration.owner().name())
                && whyNoTwin(method.access(), method.name(), method.descriptor()) == null;
    }

    /** Why a method stays exactly as it is, or null. Callers in other classes must be able to tell the same. */
    static @Nullable String whyNoTwin(int access, String name, String descriptor) {
        if (name.startsWith("<")) {
            return "constructor or initialiser";
        }
        if ((access & ACC_NATIVE) != 0) {
            return "native";
        }
        return Type.getArgumentsAndReturnSizes(descriptor) >> 2 > Abi.MAX_PARAMETER_SLOTS
                ? "too many parameters"
                : null;
    }

    /** Why a method that has a twin never suspends, or null. */
    static @Nullable String whyNoPoints(MethodNode method) {
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            return "synchronized";
        }
        boolean calls = Arrays.stream(method.instructions.toArray())
                .anyMatch(insn -> insn instanceof MethodInsnNode || insn instanceof InvokeDynamicInsnNode);
        return calls ? null : "makes no calls";
    }
}
