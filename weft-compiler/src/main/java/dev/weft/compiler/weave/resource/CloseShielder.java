package dev.weft.compiler.weave.resource;

import static org.objectweb.asm.Opcodes.ACC_BRIDGE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts each implementation of {@code SuspendingCloseable.close} under a shield. It is done in the method, and not where
 * that is called, so that it also holds for a caller that sees only an {@code AutoCloseable}.
 *
 * <pre>
 * Object shield = Shields.enter(strand); try { the code as it was } finally { Shields.exit(shield); }
 * </pre>
 */
public final class CloseShielder {
    private static final String CLOSEABLE = ResourceTypes.SUSPENDING_CLOSEABLE.replace('.', '/');
    private static final String SHIELDS = Abi.RESOURCE + "Shields";
    private static final String OBJECT = Abi.OBJECT_TYPE.getInternalName();

    private CloseShielder() {}

    /** Shields the class's own {@code close()}, and the forwarder that {@link LambdaRewriter} gave each such lambda. */
    public static void shieldAll(ClassNode owner, CallLinker calls) {
        Set<MethodNode> closers = new LinkedHashSet<>();
        for (MethodNode method : owner.methods) {
            if (method.name.equals("close")
                    && method.desc.equals("()V")
                    && method.instructions.size() > 0
                    && (method.access & ACC_BRIDGE) == 0
                    && isCloseable(owner.name, calls)) {
                closers.add(method);
            }
            for (AbstractInsnNode insn : method.instructions) {
                if (insn instanceof InvokeDynamicInsnNode site
                        && site.name.equals("close")
                        && interfacesOf(site).anyMatch(type -> isCloseable(type.getInternalName(), calls))) {
                    LambdaRewriter.bodyOf(owner, (Handle) site.bsmArgs[1]).ifPresent(closers::add);
                }
            }
        }
        closers.forEach(CloseShielder::shield);
    }

    private static Stream<Type> interfacesOf(InvokeDynamicInsnNode site) {
        Stream<Type> markers =
                Arrays.stream(site.bsmArgs).filter(Type.class::isInstance).map(Type.class::cast);
        return Stream.concat(Stream.of(Type.getReturnType(site.desc)), markers)
                .filter(type -> type.getSort() == Type.OBJECT);
    }

    private static boolean isCloseable(String type, CallLinker calls) {
        return calls.hierarchy().declarations(type, "close", "()V").stream()
                .anyMatch(found -> found.owner().name().equals(CLOSEABLE));
    }

    private static void shield(MethodNode method) {
        int slot = method.maxLocals++;
        LabelNode start = new LabelNode();
        LabelNode failed = new LabelNode();
        LabelNode returned = new LabelNode();
        boolean returns = false;
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof FrameNode frame) {
                frame.local = Types.withLocals(frame.local, slot, OBJECT);
            } else if (insn.getOpcode() == RETURN) {
                method.instructions.set(insn, new JumpInsnNode(GOTO, returned));
                returns = true;
            }
        }
        CodeBuilder enter = new CodeBuilder().add(Abi.currentStrand());
        enter.add(Abi.invoke(SHIELDS, "enter", Abi.OBJECT_TYPE, Abi.STRAND_TYPE));
        method.instructions.insert(enter.astore(slot).add(start).list);

        List<Object> locals = Types.withLocals(List.of(), slot, OBJECT);
        CodeBuilder end = new CodeBuilder().target(failed, locals, List.of("java/lang/Throwable"));
        end.add(exit(slot)).op(ATHROW);
        if (returns) {
            end.target(returned, locals, List.of()).add(exit(slot)).op(RETURN);
        }
        method.instructions.add(end.list);
        method.tryCatchBlocks.add(new TryCatchBlockNode(start, failed, failed, null));
    }

    private static CodeBuilder exit(int slot) {
        return new CodeBuilder().aload(slot).add(Abi.invoke(SHIELDS, "exit", Type.VOID_TYPE, Abi.OBJECT_TYPE));
    }
}
