package dev.weft.compiler.weave.link;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.Hierarchy.Declaration;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Decides which calls suspend, and how each of them passes the strand. */
public final class CallLinker {
    /** How a call reaches its callee. */
    public enum Link {
        /** It does not suspend. */
        PLAIN,
        /** Straight to the callee's private twin. */
        TWIN,
        /** Through the callee's gateway, a static method that other classes may call. */
        GATEWAY,
        /** The same, but looked up on first use, since the callee's class may not have been woven. */
        GATEWAY_IF_WOVEN,
        /** As written, with the strand offered through the thread's carrier. */
        CARRIER,
        /** To a static method of the runtime, which weaving itself inserted. */
        RUNTIME,
        /** As it stands: weaving itself inserted it, with the strand among its arguments. */
        EXPLICIT
    }

    private final Hierarchy hierarchy;
    private final Predicate<Declaration> suspends;

    /** Private methods of the class in hand that suspend because a lambda's interface does. */
    private final Set<String> lambdaBodies = new HashSet<>();

    public CallLinker(Hierarchy hierarchy, Predicate<Declaration> suspends) {
        this.hierarchy = hierarchy;
        this.suspends = suspends;
    }

    public Hierarchy hierarchy() {
        return hierarchy;
    }

    /** Makes a private method of the class in hand suspend, as the body of a lambda that does. */
    public void addLambdaBody(MethodNode method) {
        lambdaBodies.add(method.name + method.desc);
    }

    /** Whether a method of the class in hand suspends. */
    public boolean suspends(MethodNode method) {
        return lambdaBodies.contains(method.name + method.desc)
                || hierarchy
                        .self()
                        .method(method.name, method.desc)
                        .filter(info -> suspends.test(new Declaration(hierarchy.self(), info)))
                        .isPresent();
    }

    /** Whether a virtual call may land in a method that suspends. */
    boolean maySuspend(String owner, String name, String descriptor) {
        return hierarchy.declarations(owner, name, descriptor).stream()
                .anyMatch(found -> !found.method().isStatic() && !found.method().isPrivate() && suspends.test(found));
    }

    /**
     * Decides how a call of the class in hand reaches its callee.
     *
     * @throws dev.weft.compiler.model.WeaveException if the callee suspends, but was woven for another ABI
     */
    public Link link(MethodInsnNode call) {
        boolean ownCall = call.owner.equals(hierarchy.self().name());
        if (ownCall && lambdaBodies.contains(call.name + call.desc)) {
            return Link.TWIN;
        }
        if (Abi.entersFunction(call) && !hierarchy.self().name().startsWith(Abi.JDK)) {
            return Link.EXPLICIT;
        }
        List<Declaration> found = hierarchy.declarations(call.owner, call.name, call.desc);
        if (found.isEmpty()) {
            return Link.PLAIN;
        }
        Declaration callee = found.get(0);
        if (suspends.test(callee)) {
            Abi.requireCompatible(callee.owner());
        }
        boolean declaredThere = callee.owner().name().equals(call.owner);
        boolean direct = declaredThere && callee.owner().isDirect();
        if (!callee.method().isPrivate() && !callee.method().isStatic() && !direct) {
            return maySuspend(call.owner, call.name, call.desc) ? Link.CARRIER : Link.PLAIN;
        }
        if (!suspends.test(callee)) {
            return Link.PLAIN;
        }
        if (callee.method().isPrivate() || (ownCall && declaredThere)) {
            return Link.TWIN;
        }
        return direct ? Link.GATEWAY : staticLink(call);
    }

    /**
     * How to call the gateway of a static method. Looking it up on first use is preferred, but the JVM allows that only if
     * this class may name every type in the descriptor.
     */
    public Link staticLink(MethodInsnNode call) {
        boolean linkable = Stream.concat(Types.arguments(call.desc).stream(), Stream.of(Type.getReturnType(call.desc)))
                .allMatch(type -> Types.isNameable(type, hierarchy));
        return linkable ? Link.GATEWAY_IF_WOVEN : Link.GATEWAY;
    }

    /** The instructions that take the place of {@code call}. */
    public CodeBuilder emit(MethodInsnNode call, Link link, int strandSlot, int firstTemporary) {
        CodeBuilder code = new CodeBuilder();
        boolean isStatic = call.getOpcode() == INVOKESTATIC;
        String gateway = Abi.gateway(call.owner, isStatic, call.desc);
        return switch (link) {
            case TWIN -> {
                boolean own = call.owner.equals(hierarchy.self().name());
                int opcode = own && !isStatic ? INVOKESPECIAL : call.getOpcode();
                yield code.aload(strandSlot)
                        .op(ACONST_NULL)
                        .add(new MethodInsnNode(opcode, call.owner, call.name, Abi.twin(call.desc), call.itf));
            }
            case GATEWAY ->
                code.aload(strandSlot)
                        .add(new MethodInsnNode(
                                INVOKESTATIC, call.owner, Abi.gatewayName(call.name), gateway, call.itf));
            case GATEWAY_IF_WOVEN ->
                code.aload(strandSlot)
                        .add(new InvokeDynamicInsnNode(
                                Abi.gatewayName(call.name),
                                gateway,
                                Abi.LINK_STATIC_CALL,
                                Type.getObjectType(call.owner),
                                new Handle(H_INVOKESTATIC, call.owner, call.name, call.desc, call.itf)));
            case CARRIER ->
                code.storeAll(Types.arguments(call.desc), firstTemporary)
                        .op(DUP)
                        .aload(strandSlot)
                        .constant(Abi.methodId(call.name, call.desc))
                        .add(Abi.offer())
                        .loadAll(Types.arguments(call.desc), firstTemporary)
                        .add(new MethodInsnNode(call.getOpcode(), call.owner, call.name, call.desc, call.itf));
            case RUNTIME ->
                code.aload(strandSlot).add(Abi.invoke(call.owner, call.name, Type.VOID_TYPE, Abi.STRAND_TYPE));
            case EXPLICIT -> code.add(new MethodInsnNode(call.getOpcode(), call.owner, call.name, call.desc, call.itf));
            case PLAIN -> throw new IllegalArgumentException("A plain call stays as it is");
        };
    }
}
