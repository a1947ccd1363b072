package dev.weft.compiler.weave.jdk;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.Forwarder;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.lang.reflect.Method;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns a lambda or method reference for one of the JDK's interfaces into the runtime's {@code ObjectLambda} or {@code
 * PrimitiveLambda}. Those take the strand as an argument, so no call goes through the thread's carrier. The new lambda's
 * body is an entry, which unpacks the four arguments that all functions share:
 *
 * <pre>
 * static long jdk$weft$7(captured…, Object a, Object b, long x, long y, Strand strand) {
 *     return lambda$run$0(captured…, (String) a, strand, null) ? 1 : 0;
 * }
 * </pre>
 */
final class FunctionAdapter {
    /** The parameters that all functions have. */
    static final List<Type> SHARED =
            List.of(Abi.OBJECT_TYPE, Abi.OBJECT_TYPE, Type.LONG_TYPE, Type.LONG_TYPE, Abi.STRAND_TYPE);

    private static final Handle METAFACTORY = new Handle(
            H_INVOKESTATIC,
            "java/lang/invoke/LambdaMetafactory",
            "metafactory",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
                    + "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)"
                    + "Ljava/lang/invoke/CallSite;",
            false);

    private final ClassNode owner;
    private final CallLinker calls;

    FunctionAdapter(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    /** Whether an instruction makes a lambda or method reference that can be adapted. */
    static boolean isAdaptable(AbstractInsnNode insn) {
        return insn instanceof InvokeDynamicInsnNode site
                && site.bsm.equals(METAFACTORY)
                && JdkTypes.isFunction(Type.getReturnType(site.desc));
    }

    static Handle targetOf(InvokeDynamicInsnNode site) {
        return (Handle) site.bsmArgs[1];
    }

    /** The runtime's interface that stands for one of the JDK's. */
    static Type replacementFor(Type function) {
        Class<?> result = JdkTypes.methodOf(function).getReturnType();
        return result.isPrimitive() && result != void.class ? Abi.PRIMITIVE_LAMBDA : Abi.OBJECT_LAMBDA;
    }

    /** The reference {@code function::method}, by which a function that is only a value on the stack is adapted. */
    static InvokeDynamicInsnNode referenceTo(Type function) {
        Method method = JdkTypes.methodOf(function);
        Type signature = Type.getType(method);
        Handle target = new Handle(
                H_INVOKEINTERFACE, function.getInternalName(), method.getName(), signature.getDescriptor(), true);
        return new InvokeDynamicInsnNode(
                method.getName(),
                Type.getMethodDescriptor(function, function),
                METAFACTORY,
                signature,
                target,
                signature);
    }

    /** Changes the site in place. If the function {@code suspends}, its body becomes a suspending method. */
    void adapt(InvokeDynamicInsnNode site, boolean suspends) {
        Type signature = (Type) site.bsmArgs[0];
        MethodNode body = LambdaRewriter.bodyOf(owner, targetOf(site))
                .filter(lambda -> fits(lambda, site))
                .orElseGet(() -> addForwarder(site));
        if (suspends) {
            LambdaRewriter.bodyOf(owner, targetOf(site)).ifPresent(calls::addLambdaBody);
            calls.addLambdaBody(body);
        }
        link(site, body, replacementFor(Type.getReturnType(site.desc)), signature.getReturnType(), suspends);
    }

    /** Makes an {@code ObjectLambda} of a static suspending method that has no result. */
    InvokeDynamicInsnNode functionOf(MethodNode body) {
        InvokeDynamicInsnNode site = new InvokeDynamicInsnNode("enter", "()" + Abi.OBJECT_LAMBDA, METAFACTORY);
        link(site, body, Abi.OBJECT_LAMBDA, Type.VOID_TYPE, true);
        return site;
    }

    /** What {@code enter} returns in one of the runtime's two interfaces. */
    static Type resultOf(Type replacement) {
        return replacement.equals(Abi.OBJECT_LAMBDA) ? Abi.OBJECT_TYPE : Type.LONG_TYPE;
    }

    private void link(InvokeDynamicInsnNode site, MethodNode body, Type replacement, Type returned, boolean suspends) {
        List<Type> captured = Types.arguments(site.desc);
        Type result = resultOf(replacement);
        CodeBuilder code = callFromEntry(body, captured, suspends);
        if (returned.getSize() == 0) {
            code.op(ACONST_NULL);
        } else if (replacement.equals(Abi.PRIMITIVE_LAMBDA)) {
            code.toBits(returned);
        }
        MethodNode entry = code.returning(result)
                .toMethod(
                        ACC_PRIVATE | ACC_STATIC,
                        newName("jdk"),
                        Abi.append(Types.descriptor(result, captured), SHARED));
        owner.methods.add(entry);

        Type shared = Type.getType(Types.descriptor(result, SHARED));
        site.name = "enter";
        site.desc = Types.descriptor(replacement, captured);
        site.bsmArgs = new Object[] {
            shared, new Handle(H_INVOKESTATIC, owner.name, entry.name, entry.desc, Types.isInterface(owner)), shared
        };
    }

    /**
     * Whether a body needs no conversion but casts of its arguments. After a suspension its result goes straight to its
     * caller's frame, so the entry could not box or drop it.
     */
    private boolean fits(MethodNode body, InvokeDynamicInsnNode site) {
        Type signature = (Type) site.bsmArgs[0];
        List<Type> parameters = Types.parameters(owner, body);
        List<Type> own = parameters.subList(Type.getArgumentCount(site.desc), parameters.size());
        return Types.erase(Type.getReturnType(body.desc)).equals(Types.erase(signature.getReturnType()))
                && own.stream()
                        .map(Types::erase)
                        .toList()
                        .equals(Types.arguments(signature.getDescriptor()).stream()
                                .map(Types::erase)
                                .toList());
    }

    private MethodNode addForwarder(InvokeDynamicInsnNode site) {
        MethodNode forwarder =
                Forwarder.make(newName("jdkRef"), site, targetOf(site), (Type) site.bsmArgs[2], calls.hierarchy());
        owner.methods.add(forwarder);
        return forwarder;
    }

    private CodeBuilder callFromEntry(MethodNode body, List<Type> captured, boolean suspends) {
        CodeBuilder code = new CodeBuilder().loadAll(captured, 0);
        int objectSlot = Types.size(captured);
        int bitsSlot = objectSlot + 2;
        int strandSlot = bitsSlot + 4;
        List<Type> parameters = Types.parameters(owner, body);
        for (Type parameter : parameters.subList(captured.size(), parameters.size())) {
            if (Types.isReference(parameter)) {
                code.aload(objectSlot++).cast(parameter);
            } else {
                code.load(Type.LONG_TYPE, bitsSlot).fromBits(parameter);
                bitsSlot += 2;
            }
        }
        if (!suspends) {
            return code.invokeOwn(owner, body);
        }
        int opcode = Types.isStatic(body) ? INVOKESTATIC : INVOKESPECIAL;
        MethodInsnNode call = new MethodInsnNode(opcode, owner.name, body.name, body.desc, Types.isInterface(owner));
        return code.add(calls.emit(call, Link.TWIN, strandSlot, strandSlot + 1));
    }

    private String newName(String prefix) {
        return prefix + Abi.MARK + "$" + owner.methods.size();
    }
}
