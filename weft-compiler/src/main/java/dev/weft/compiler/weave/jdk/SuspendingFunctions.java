package dev.weft.compiler.weave.jdk;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.JdkMethods;
import dev.weft.compiler.model.JdkMethods.Family;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.Operands;
import dev.weft.compiler.weave.flow.Operands.Operand;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.Forwarder;
import dev.weft.compiler.weave.link.LambdaRewriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides which of the functions that are passed to the JDK suspend. Their interfaces are plain, so it is their code that
 * tells: a function suspends if it makes a suspending call, or itself passes such a function to the JDK.
 */
final class SuspendingFunctions {
    private final ClassNode owner;
    private final CallLinker calls;
    private final Map<MethodNode, Boolean> bodies = new HashMap<>();

    SuspendingFunctions(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    /** Whether a method makes any function that suspends. Nearly all do not, and need no closer look. */
    boolean occurIn(MethodNode method) {
        List<InvokeDynamicInsnNode> sites = Arrays.stream(method.instructions.toArray())
                .filter(FunctionAdapter::isAdaptable)
                .map(InvokeDynamicInsnNode.class::cast)
                .toList();
        return !sites.isEmpty()
                && callsIn(method).stream().anyMatch(this::takesFunction)
                && sites.stream().anyMatch(this::suspends);
    }

    /** Whether a call is given a function that suspends, as a lambda or method reference in its argument list. */
    boolean arePassedTo(MethodInsnNode call, Operands operands) {
        List<Type> parameters = Types.arguments(call.desc);
        for (int i = 0; i < parameters.size(); i++) {
            if (JdkTypes.isFunction(parameters.get(i))
                    && literal(call, i, operands)
                            .filter(argument -> suspends(siteOf(argument)))
                            .isPresent()) {
                return takesFunction(call);
            }
        }
        return false;
    }

    /** An argument, if it is written as a lambda or method reference. */
    static Optional<Operand> literal(MethodInsnNode call, int index, Operands operands) {
        return operands.argumentOf(call, index).filter(argument -> FunctionAdapter.isAdaptable(argument.producer()));
    }

    static InvokeDynamicInsnNode siteOf(Operand literal) {
        return (InvokeDynamicInsnNode) literal.producer();
    }

    boolean suspends(InvokeDynamicInsnNode site) {
        Handle target = FunctionAdapter.targetOf(site);
        return LambdaRewriter.bodyOf(owner, target)
                .map(this::suspends)
                .orElseGet(() ->
                        target.getTag() != H_NEWINVOKESPECIAL && calls.link(Forwarder.callOf(target)) != Link.PLAIN);
    }

    private boolean suspends(MethodNode body) {
        Boolean known = bodies.get(body);
        if (known == null) {
            bodies.put(body, false); // A corrupt class may have a lambda that makes itself.
            known = calls.suspends(body) || examine(body);
            bodies.put(body, known);
        }
        return known;
    }

    /** A body that waits under a monitor is blocking code, since the source checks allow no other. It stays plain. */
    private boolean examine(MethodNode body) {
        List<MethodInsnNode> suspending = new ArrayList<>(callsIn(body));
        suspending.removeIf(call -> calls.link(call) == Link.PLAIN);
        if (!suspending.isEmpty()) {
            return Collections.disjoint(new ControlFlow(body).underMonitor(), suspending);
        }
        if (!occurIn(body)) {
            return false;
        }
        Operands operands = new Operands(owner.name, body);
        return callsIn(body).stream().anyMatch(call -> arePassedTo(call, operands));
    }

    /** Whether a call is one of those whose functions may suspend. */
    boolean takesFunction(MethodInsnNode call) {
        return StreamChain.isOperation(call)
                ? JdkMethods.takesStreamFunction(call.name)
                : familyOf(call).isPresent();
    }

    Optional<Family> familyOf(MethodInsnNode call) {
        return JdkMethods.FAMILIES.stream()
                .filter(family -> family.methods().contains(call.name) && isCallOf(family.type(), call))
                .findFirst();
    }

    boolean isStreamOfCollection(MethodInsnNode call) {
        return call.name.equals("stream") && isCallOf("java.util.Collection", call);
    }

    /** A call through {@code super} names one implementation, which the runtime could not call in its turn. */
    private boolean isCallOf(String type, MethodInsnNode call) {
        return (call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE)
                && JdkTypes.isCallOf(
                        type, call, calls.hierarchy().self(), calls.hierarchy().resolver());
    }

    static List<MethodInsnNode> callsIn(MethodNode method) {
        return Arrays.stream(method.instructions.toArray())
                .filter(MethodInsnNode.class::isInstance)
                .map(MethodInsnNode.class::cast)
                .toList();
    }
}
