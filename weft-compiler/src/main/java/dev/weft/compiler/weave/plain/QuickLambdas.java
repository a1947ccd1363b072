package dev.weft.compiler.weave.plain;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives the marker {@code QuickLambda} to each suspending lambda whose code is {@linkplain QuickCode quick}. Only a {@code
 * Source} looks for it, so only the methods that use one are searched. This judges the code as it was written.
 */
public final class QuickLambdas {
    private static final Type WOVEN = Type.getObjectType(Abi.WOVEN_LAMBDA);
    private static final Type QUICK = Type.getObjectType(Abi.QUICK_LAMBDA);

    /** Where the number of markers is among the arguments of {@code altMetafactory}. The markers follow it. */
    private static final int MARKER_COUNT = 4;

    private QuickLambdas() {}

    public static void markAll(ClassNode owner, CallLinker calls) {
        QuickCode code = new QuickCode(owner, calls);
        for (MethodNode method : owner.methods) {
            if (!usesSource(method)) {
                continue;
            }
            for (AbstractInsnNode insn : method.instructions) {
                if (insn instanceof InvokeDynamicInsnNode site
                        && List.of(site.bsmArgs).indexOf(WOVEN) > MARKER_COUNT
                        && site.bsmArgs[1] instanceof Handle body
                        && LambdaRewriter.bodyOf(owner, body)
                                .filter(code::isQuick)
                                .isPresent()) {
                    mark(site);
                }
            }
        }
    }

    private static boolean usesSource(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call && call.owner.equals(QuickCode.SOURCE)) {
                return true;
            }
        }
        return false;
    }

    private static void mark(InvokeDynamicInsnNode site) {
        List<Object> arguments = new ArrayList<>(List.of(site.bsmArgs));
        int markers = (Integer) arguments.get(MARKER_COUNT) + 1;
        arguments.set(MARKER_COUNT, markers);
        arguments.add(MARKER_COUNT + markers, QUICK);
        site.bsmArgs = arguments.toArray();
    }
}
