package dev.weft.compiler.weave.thread;

import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.Forwarder;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Sends the calls that tie a task to its thread through {@code dev.weft.runtime.thread}, ahead of weaving. The new calls
 * are plain, so they add no suspension point.
 *
 * <pre>
 * lock.lock()         Locks.lock(lock, "Bank.transfer(Bank.java:12)")
 * condition.await()   Conditions.await(condition)
 * local.set(value)    ThreadLocals.set(local, value)
 * </pre>
 *
 * <p>It covers suspending methods, and the lambdas and method references that are written in them, whether or not those
 * suspend; so {@code locks.forEach(Lock::lock)} counts.
 */
public final class ThreadBoundCalls {
    private static final String LOCKS = "java/util/concurrent/locks/";

    /**
     * One type of the JDK.
     *
     * @param subtypes the JDK's own public subtypes of it, which the hierarchy does not look into
     * @param target the class of the runtime that has a static method for each of {@code methods}
     */
    private record Family(String type, Set<String> subtypes, String target, Set<String> methods) {}

    private static final Family LOCK = new Family(
            LOCKS + "Lock",
            Set.of(
                    LOCKS + "ReentrantLock",
                    LOCKS + "ReentrantReadWriteLock$ReadLock",
                    LOCKS + "ReentrantReadWriteLock$WriteLock"),
            "Locks",
            Set.of(
                    "lock()V",
                    "lockInterruptibly()V",
                    "tryLock()Z",
                    "tryLock(JLjava/util/concurrent/TimeUnit;)Z",
                    "unlock()V"));

    private static final List<Family> FAMILIES = List.of(
            LOCK,
            new Family(
                    LOCKS + "Condition",
                    Set.of(
                            LOCKS + "AbstractQueuedSynchronizer$ConditionObject",
                            LOCKS + "AbstractQueuedLongSynchronizer$ConditionObject"),
                    "Conditions",
                    Set.of(
                            "await()V",
                            "await(JLjava/util/concurrent/TimeUnit;)Z",
                            "awaitNanos(J)J",
                            "awaitUninterruptibly()V",
                            "awaitUntil(Ljava/util/Date;)Z",
                            "signal()V",
                            "signalAll()V")),
            new Family(
                    "java/lang/ThreadLocal",
                    Set.of("java/lang/InheritableThreadLocal"),
                    "ThreadLocals",
                    Set.of("set(Ljava/lang/Object;)V", "remove()V")));

    private final ClassNode owner;
    private final CallLinker calls;
    private final Set<MethodNode> done = new HashSet<>();

    private ThreadBoundCalls(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    public static void redirectAll(ClassNode owner, CallLinker calls) {
        ThreadBoundCalls redirector = new ThreadBoundCalls(owner, calls);
        List.copyOf(owner.methods).stream().filter(calls::suspends).forEach(redirector::redirectIn);
    }

    private void redirectIn(MethodNode method) {
        if (!done.add(method)) {
            return;
        }
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (insn instanceof MethodInsnNode call) {
                familyOf(call).ifPresent(family -> redirect(method, call, family, placeOf(method, call)));
            } else if (insn instanceof InvokeDynamicInsnNode site
                    && site.bsm.getOwner().equals(Type.getInternalName(LambdaMetafactory.class))) {
                Handle target = (Handle) site.bsmArgs[1];
                LambdaRewriter.bodyOf(owner, target)
                        .ifPresentOrElse(this::redirectIn, () -> redirectReference(method, site, target));
            }
        }
    }

    /** A serialized reference names its target, so that one must stay as it is. */
    private void redirectReference(MethodNode method, InvokeDynamicInsnNode site, Handle target) {
        boolean isVirtual = target.getTag() == H_INVOKEVIRTUAL || target.getTag() == H_INVOKEINTERFACE;
        boolean isSerializable =
                site.bsmArgs.length > 3 && ((Integer) site.bsmArgs[3] & LambdaMetafactory.FLAG_SERIALIZABLE) != 0;
        Optional<Family> family = isVirtual && !isSerializable ? familyOf(Forwarder.callOf(target)) : Optional.empty();
        if (family.isEmpty()) {
            return;
        }
        String name = target.getName() + Abi.MARK + "$thread$" + owner.methods.size();
        MethodNode body = Forwarder.make(name, site, target, (Type) site.bsmArgs[2], calls.hierarchy());
        for (AbstractInsnNode insn : body.instructions.toArray()) {
            if (insn instanceof MethodInsnNode call && call.name.equals(target.getName())) {
                redirect(body, call, family.get(), placeOf(method, site));
            }
        }
        owner.methods.add(body);
        boolean inInterface = (owner.access & ACC_INTERFACE) != 0;
        site.bsmArgs[1] = new Handle(H_INVOKESTATIC, owner.name, body.name, body.desc, inInterface);
    }

    private Optional<Family> familyOf(MethodInsnNode call) {
        if (call.getOpcode() != INVOKEVIRTUAL && call.getOpcode() != INVOKEINTERFACE) {
            return Optional.empty();
        }
        return FAMILIES.stream()
                .filter(family -> family.methods.contains(call.name + call.desc))
                .filter(family -> calls.hierarchy()
                        .hasSupertype(call.owner, type -> type.equals(family.type) || family.subtypes.contains(type)))
                .findFirst();
    }

    private static void redirect(MethodNode method, MethodInsnNode call, Family family, String place) {
        List<Type> parameters = new ArrayList<>(Types.arguments(call.desc));
        parameters.add(0, Type.getObjectType(family.type));
        if (family.equals(LOCK) && !call.name.equals("unlock")) {
            parameters.add(Type.getType(String.class));
            method.instructions.insertBefore(call, new LdcInsnNode(place));
            method.maxStack++;
        }
        call.setOpcode(INVOKESTATIC);
        call.owner = Abi.THREAD + family.target;
        call.desc = Types.descriptor(Type.getReturnType(call.desc), parameters);
        call.itf = false;
    }

    private String placeOf(MethodNode method, AbstractInsnNode insn) {
        return new StackTraceElement(
                        owner.name.replace('/', '.'), method.name, owner.sourceFile, Instructions.line(insn))
                .toString();
    }
}
