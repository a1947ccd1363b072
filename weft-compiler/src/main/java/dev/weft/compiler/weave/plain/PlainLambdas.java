package dev.weft.compiler.weave.plain;

import static org.objectweb.asm.Opcodes.ACONST_NULL;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.StubWriter;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Gives a lambda whose twin never uses its strand a stub that does not look for one, and the marker {@code PlainLambda}
 * in place of {@code WovenLambda}. Most functions of a stream are of this kind, and finding the strand costs more than
 * they do.
 *
 * <p>This runs last and judges the woven code, so whatever an earlier stage adds to a lambda counts as a use.
 */
public final class PlainLambdas {
    private static final Type WOVEN = Type.getObjectType(Abi.WOVEN_LAMBDA);
    private static final Type PLAIN = Type.getObjectType(Abi.PLAIN_LAMBDA);

    private PlainLambdas() {}

    /** Takes the stubs of the class's lambda bodies, once they have been woven. */
    public static void markAll(ClassNode owner, Collection<MethodNode> stubs) {
        Set<String> plain = new HashSet<>();
        for (MethodNode stub : stubs) {
            String twinDescriptor = Abi.twin(stub.desc);
            for (MethodNode twin : owner.methods) {
                if (twin.name.equals(stub.name)
                        && twin.desc.equals(twinDescriptor)
                        && !StubWriter.takesPort(stub)
                        && !StrandUse.occursIn(owner, twin)) {
                    callWithoutStrand(owner, stub, twin);
                    plain.add(stub.name + stub.desc);
                }
            }
        }
        if (!plain.isEmpty()) {
            owner.methods.forEach(method -> replaceMarkers(owner, method, plain));
        }
    }

    private static void callWithoutStrand(ClassNode owner, MethodNode stub, MethodNode twin) {
        stub.tryCatchBlocks.clear();
        stub.instructions = new CodeBuilder()
                .loadAll(Types.parameters(owner, stub), 0)
                .op(ACONST_NULL)
                .op(ACONST_NULL)
                .invokeOwn(owner, twin)
                .returning(Type.getReturnType(stub.desc))
                .list;
    }

    private static void replaceMarkers(ClassNode owner, MethodNode method, Set<String> plain) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof InvokeDynamicInsnNode site
                    && site.bsmArgs.length > 1
                    && site.bsmArgs[1] instanceof Handle body
                    && body.getOwner().equals(owner.name)
                    && plain.contains(body.getName() + body.getDesc())) {
                Collections.replaceAll(Arrays.asList(site.bsmArgs), WOVEN, PLAIN);
            }
        }
    }
}
