package dev.weft.compiler.weave.generator;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP_X1;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tells the runtime's {@code Ownership} of each generator that a method gets from a call and shares with nothing, if the
 * method returns it or consumes it whole.
 */
public final class OwnershipMarker {
    private static final String OWNERSHIP = Abi.GENERATOR + "Ownership";
    private static final Type CLASS = Type.getType(Class.class);
    private static final Type STRING = Type.getType(String.class);

    private final ClassNode owner;
    private final MethodNode method;

    private OwnershipMarker(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
    }

    /** Suspending calls, and the returns of suspending methods, are left alone: marks there would spoil tail calls. */
    public static void markAll(ClassNode owner, MethodNode method, CallLinker calls) {
        List<MethodInsnNode> origins = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call && returnsGenerator(call.desc) && calls.link(call) == Link.PLAIN) {
                origins.add(call);
            }
        }
        if (origins.isEmpty()) {
            return;
        }
        Escapes escapes = new Escapes(owner.name, method, returnsGenerator(method.desc) && !calls.suspends(method));
        List<Escapes.Fate> fates = origins.stream().map(escapes::fateOf).toList();
        OwnershipMarker marker = new OwnershipMarker(owner, method);
        for (int i = 0; i < origins.size(); i++) {
            if (fates.get(i) == Escapes.Fate.CONSUMED || fates.get(i) == Escapes.Fate.RETURNED) {
                marker.markOrigin(origins.get(i));
            }
        }
        if (fates.contains(Escapes.Fate.RETURNED)) {
            marker.markReturns();
        }
    }

    private static boolean returnsGenerator(String descriptor) {
        return descriptor.endsWith("Generator;")
                && ResourceTypes.isGenerator(Type.getReturnType(descriptor).getClassName());
    }

    private void markOrigin(MethodInsnNode call) {
        CodeBuilder after = new CodeBuilder();
        if (ResourceTypes.isGenerator(call.owner) && call.name.equals("of")) {
            after.op(DUP).add(Abi.invoke(OWNERSHIP, "made", Type.VOID_TYPE, Abi.STEPPABLE));
        } else if (isBound(call)) {
            after.add(stamp("received", call.owner, call.name + call.desc));
        } else {
            List<Type> arguments = Types.arguments(call.desc);
            CodeBuilder keepReceiver = new CodeBuilder().storeAll(arguments, method.maxLocals);
            method.instructions.insertBefore(call, keepReceiver.op(DUP).loadAll(arguments, method.maxLocals).list);
            method.maxLocals += Types.size(arguments);
            after.op(DUP_X1).constant(call.name + call.desc);
            after.add(Abi.invoke(OWNERSHIP, "receivedFrom", Type.VOID_TYPE, Abi.OBJECT_TYPE, Abi.STEPPABLE, STRING));
        }
        method.instructions.insert(call, after.list);
    }

    /** Whether the method that a call runs does not depend on its receiver. */
    private boolean isBound(MethodInsnNode call) {
        return call.getOpcode() == INVOKESTATIC
                || call.getOpcode() == INVOKESPECIAL
                || (call.owner.equals(owner.name)
                        && owner.methods.stream()
                                .anyMatch(own -> own.name.equals(call.name)
                                        && own.desc.equals(call.desc)
                                        && (own.access & ACC_PRIVATE) != 0));
    }

    private void markReturns() {
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn.getOpcode() == ARETURN) {
                method.instructions.insertBefore(insn, stamp("returning", owner.name, method.name + method.desc).list);
            }
        }
    }

    private static CodeBuilder stamp(String step, String type, String signature) {
        return new CodeBuilder()
                .op(DUP)
                .constant(Type.getObjectType(type))
                .constant(signature)
                .add(Abi.invoke(OWNERSHIP, step, Type.VOID_TYPE, Abi.STEPPABLE, CLASS, STRING));
    }
}
