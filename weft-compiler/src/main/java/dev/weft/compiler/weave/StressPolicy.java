package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.Hierarchy.Declaration;
import dev.weft.compiler.model.MethodInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.failure.FailureHandlers;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.StubWriter;
import dev.weft.compiler.weave.machine.DeferredAllocations;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.machine.FramePlanner;
import dev.weft.compiler.weave.machine.StateMachine;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Tests the weaver on ordinary code. Every method that can be a state machine becomes one, and suspends before each call
 * that it makes. A method that cannot is reported and left plain; that is no error.
 *
 * @param classes the internal names of all the classes that are woven in this way
 * @param tooLarge accepts the name and descriptor of each twin that has been found too large as a state machine
 * @param classTooLarge whether the class has been found too large, so that none of its methods may be a state machine
 */
record StressPolicy(Set<String> classes, Predicate<String> tooLarge, boolean classTooLarge) implements WeavingPolicy {
    StressPolicy(Set<String> classes) {
        this(Set.copyOf(classes), twin -> false, false);
    }

    @Override
    public CallLinker linkerFor(ClassInfo type, Resolver resolver) {
        return new CallLinker(new Hierarchy(resolver.toleratingAbsent(), type), this::suspends);
    }

    private boolean suspends(Declaration declaration) {
        MethodInfo method = declaration.method();
        return classes.contains(declaration.owner().name())
                && whyNoTwin(method.access(), method.name(), method.descriptor()) == null;
    }

    @Override
    public Optional<WeaveResult.Method> weave(
            ClassNode owner, MethodNode method, CallLinker calls, List<Long> lambdaIds) {
        if (!calls.suspends(method)) {
            if (method.name.equals("<init>")) {
                FailureHandlers.add(owner, method, calls);
            }
            return Optional.ofNullable(whyNoTwin(method.access, method.name, method.desc))
                    .map(reason -> WeaveResult.Method.skipped(method, reason));
        }
        StubWriter stubs = new StubWriter(owner, method);
        String reason = whyNoPoints(method);
        WeaveResult.Method report;
        if (reason == null) {
            Map<MethodInsnNode, Link> links = pauseBeforeEachCall(method, calls);
            DeferredAllocations.deferAcross(links.keySet(), owner.name, method);
            FailureHandlers.add(owner, method, calls);
            FrameLayout layout = new FramePlanner(owner, method, links.keySet(), calls.hierarchy()).plan();
            StateMachine.build(owner, method, layout, links, calls);
            report = WeaveResult.Method.woven(method, layout.points());
        } else {
            stubs.detachTwin(List.of()); // Callers link to a twin, even one whose body stays plain.
            report = WeaveResult.Method.skipped(method, reason);
        }
        stubs.writeEntries(lambdaIds, StubWriter.PlainEntry.DRIVING, calls.hierarchy());
        return Optional.of(report);
    }

    private static Map<MethodInsnNode, Link> pauseBeforeEachCall(MethodNode method, CallLinker calls) {
        Set<AbstractInsnNode> underMonitor = new ControlFlow(method).underMonitor();
        Map<MethodInsnNode, Link> links = new LinkedHashMap<>();
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (isCall(insn) && !underMonitor.contains(insn)) {
                MethodInsnNode pause = new MethodInsnNode(INVOKESTATIC, Abi.STRESS_STRAND, "pause", "()V");
                method.instructions.insertBefore(insn, pause);
                links.put(pause, Link.RUNTIME);
                if (insn instanceof MethodInsnNode call) {
                    links.put(call, calls.link(call));
                }
            }
        }
        links.values().removeIf(link -> link == Link.PLAIN);
        return links;
    }

    @Override
    public Optional<WeavingPolicy> afterOverflow(MethodTooLargeException overflow) {
        String twin = overflow.getMethodName() + overflow.getDescriptor();
        return tooLarge.test(twin)
                ? Optional.empty()
                : Optional.of(new StressPolicy(classes, tooLarge.or(twin::equals), classTooLarge));
    }

    @Override
    public Optional<WeavingPolicy> afterOverflow(ClassTooLargeException overflow) {
        return classTooLarge ? Optional.empty() : Optional.of(new StressPolicy(classes, twin -> true, true));
    }

    /** Why a method stays exactly as it is, or null. Callers in other classes must be able to tell the same. */
    private static @Nullable String whyNoTwin(int access, String name, String descriptor) {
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
    private @Nullable String whyNoPoints(MethodNode method) {
        if (tooLarge.test(method.name + Abi.twin(method.desc))) {
            return "too large once rewritten";
        }
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            return "synchronized";
        }
        return Arrays.stream(method.instructions.toArray()).anyMatch(StressPolicy::isCall) ? null : "makes no calls";
    }

    private static boolean isCall(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode || insn instanceof InvokeDynamicInsnNode;
    }
}
