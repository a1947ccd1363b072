package dev.weft.compiler.weave.failure;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.Arrays;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Decides which methods get the handlers of {@link CancelledCleanUp} and {@link CheckedUnwrapper}, and adds them. */
public final class FailureHandlers {
    private static final String BODY_INTERFACE = "L" + AnnotationNames.BODY_PREFIX.replace('.', '/');
    private static final Type WOVEN_LAMBDA = Type.getObjectType(Abi.WOVEN_LAMBDA);

    private FailureHandlers() {}

    /** Adds the handlers that a method needs. */
    public static void add(ClassNode owner, MethodNode method, CallLinker calls) {
        boolean hasFrames = (owner.version & 0xFFFF) >= V1_7;
        if (!hasFrames || isInsideWeft(owner.name) || (method.access & ACC_BRIDGE) != 0) {
            return;
        }
        AddedHandlers added = new AddedHandlers(owner, method);
        CancelledCleanUp.guardAll(method, added);
        new CheckedUnwrapper(owner, method, calls.suspends(method), calls.hierarchy()).unwrapAtCalls(added);
    }

    /** Adds handlers to the plain methods from which Weft is entered. */
    public static void addToPlainMethods(ClassNode owner, CallLinker calls) {
        for (MethodNode method : owner.methods) {
            if (entersWeft(method) && isPlain(method, calls)) {
                add(owner, method, calls);
            }
        }
    }

    private static boolean isPlain(MethodNode method, CallLinker calls) {
        return !calls.suspends(method)
                && !ClassFiles.has(method, AnnotationNames.ROOT)
                && !ClassFiles.has(method, AnnotationNames.DEEP);
    }

    /** Whether a method waits, or hands a suspending body to something that may run it, such as {@code Weft.run}. */
    private static boolean entersWeft(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call && call.desc.contains(BODY_INTERFACE)) {
                return true;
            }
            if (insn instanceof InvokeDynamicInsnNode site
                    && Arrays.asList(site.bsmArgs).contains(WOVEN_LAMBDA)) {
                return true;
            }
        }
        return ClassFiles.has(method, AnnotationNames.BLOCKING);
    }

    /** The code below Weft's API passes failures on by rules of its own, and cleans up without waiting. */
    static boolean isInsideWeft(String type) {
        return type.startsWith("dev/weft/internal/") || type.startsWith("dev/weft/runtime/");
    }
}
