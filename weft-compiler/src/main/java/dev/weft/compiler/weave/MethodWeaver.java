package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Accessors;
import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.durable.DurablePoints;
import dev.weft.compiler.weave.durable.ResumableAnnotations;
import dev.weft.compiler.weave.failure.FailureHandlers;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.TailCalls;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.StubWriter;
import dev.weft.compiler.weave.machine.DeferredAllocations;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.machine.FramePlanner;
import dev.weft.compiler.weave.machine.StateMachine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Takes one suspending method through the stages that {@link Weaver} lists. */
final class MethodWeaver {
    private final ClassNode owner;
    private final MethodNode method;
    private final CallLinker calls;

    MethodWeaver(ClassNode owner, MethodNode method, CallLinker calls) {
        this.owner = owner;
        this.method = method;
        this.calls = calls;
    }

    /** Weaves a method that is marked {@code @Root}, in place: its strand is its last parameter, or else {@code this}. */
    void weaveRoot() {
        Map<MethodInsnNode, Link> links = findCalls();
        requireTailCalls(links.keySet());
        List<Type> parameters = Types.parameters(owner, method);
        boolean isGiven = parameters.get(parameters.size() - 1).equals(Abi.STRAND_TYPE);
        int strandSlot = isGiven ? Types.size(parameters) - 1 : 0;
        StateMachine.link(method.instructions, links, calls, strandSlot, method.maxLocals);
    }

    /** Weaves the method, and returns its suspension points. */
    List<FrameLayout.Point> weave(List<Long> lambdaIds) {
        if (Types.size(Types.parameters(owner, method)) > Abi.MAX_PARAMETER_SLOTS) {
            throw failure("has too many parameters to suspend. Gather some in a record", method.instructions.getLast());
        }
        Map<MethodInsnNode, Link> links = findCalls();
        boolean frameless = isFrameless(links.keySet());
        Set<MethodInsnNode> points = frameless ? Set.of() : links.keySet();
        DeferredAllocations.deferAcross(points, owner.name, method);
        ResumableAnnotations.markIfForwarding(method, points);
        DurablePoints.Prepared durable = new DurablePoints(owner, method, calls.hierarchy()).prepare(links);
        if (!frameless) {
            FailureHandlers.add(owner, method, calls);
        }
        FrameLayout layout = new FramePlanner(owner, method, points, calls.hierarchy()).plan();

        MethodNode twin = StateMachine.build(owner, method, layout, links, calls);
        ResumableAnnotations.describe(owner, twin, durable, layout, Abi.helperSuffix(owner, method));
        new StubWriter(owner, method).writeEntries(lambdaIds, StubWriter.PlainEntry.BLOCKING, calls.hierarchy());
        return layout.points();
    }

    /** Weaves a method that an agent wraps. Its strand never unwinds, so it needs no suspension points. */
    void weaveAdvised(String mark) {
        if (ClassFiles.has(method, DurableMethod.ANNOTATION)) {
            throw failure(
                    "is marked " + mark + ", so it keeps its thread, and cannot be @Durable. Move " + mark
                            + " to a method that one of its steps calls",
                    Instructions.executed(method.instructions.getFirst()));
        }
        Map<MethodInsnNode, Link> links = findCalls();
        FailureHandlers.add(owner, method, calls);
        FrameLayout layout = new FramePlanner(owner, method, Set.of(), calls.hierarchy()).plan();
        MethodNode twin = StateMachine.build(owner, method, layout, links, calls);
        new StubWriter(owner, method).writeAdvisedEntries(twin, mark, calls.hierarchy());
    }

    private Map<MethodInsnNode, Link> findCalls() {
        Set<AbstractInsnNode> underMonitor = new ControlFlow(method).underMonitor();
        Map<MethodInsnNode, Link> links = new LinkedHashMap<>();
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            boolean locked = underMonitor.contains(insn) || (method.access & ACC_SYNCHRONIZED) != 0;
            if (insn instanceof MethodInsnNode call) {
                // Whether an accessor suspends is guessed from its descriptor. Under a monitor the guess must be wrong,
                // since the source checks allow no suspending call there.
                Link link = locked && Accessors.isAccessor(call.name) ? Link.PLAIN : calls.link(call);
                if (link != Link.PLAIN && locked) {
                    throw failure(
                            "calls " + call.name + ", which suspends, inside synchronized. A monitor belongs to its"
                                    + " thread; use a Mutex, or move the call out",
                            call);
                }
                if (link != Link.PLAIN) {
                    links.put(call, link);
                }
            }
        }
        return links;
    }

    /** The user's own methods always get a frame, so that stack traces show them. */
    private boolean isFrameless(Set<MethodInsnNode> suspending) {
        if (ClassFiles.has(method, AnnotationNames.FRAMELESS)) {
            requireTailCalls(suspending);
            return true;
        }
        boolean forwards = (method.access & ACC_BRIDGE) != 0 || method.name.contains(Abi.MARK);
        return forwards && suspending.stream().allMatch(call -> TailCalls.isTail(method, call, false));
    }

    private void requireTailCalls(Set<MethodInsnNode> suspending) {
        for (MethodInsnNode call : suspending) {
            if (!TailCalls.isTail(method, call, true)) {
                throw failure("has no frame, so it must return as soon as " + call.name + " does", call);
            }
        }
    }

    private WeaveException failure(String problem, AbstractInsnNode where) {
        return Instructions.failure(owner, method, where, problem);
    }
}
