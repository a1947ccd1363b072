package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.TailCalls;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.StubWriter;
import dev.weft.compiler.weave.machine.DeferredAllocations;
import dev.weft.compiler.weave.machine.FrameLayout;
import dev.weft.compiler.weave.machine.FramePlanner;
import dev.weft.compiler.weave.machine.StateMachine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Weaves a {@code @Deep} method. While the recursion is shallow it stays on the thread's stack: see {@link DeepEntries}.
 * Beyond that, the methods of a {@link RecursionGroup} run as one loop. Any other runs as a state machine on a
 * {@code DeepStrand}, which suspends at a method's entry every so many calls to move the stack to the heap. Its other
 * suspension points are therefore its calls to deep methods, except tail calls, which need no frame.
 */
public final class DeepWeaver {
    private final ClassNode owner;
    private final MethodNode method;
    private final CallLinker calls;
    private final Map<MethodInsnNode, Link> links = new LinkedHashMap<>();
    private final Set<MethodInsnNode> points = new LinkedHashSet<>();
    private final List<MethodInsnNode> tailCalls = new ArrayList<>();

    public DeepWeaver(ClassNode owner, MethodNode method, CallLinker calls) {
        this.owner = owner;
        this.method = method;
        this.calls = calls;
    }

    /** Refuses what cannot work. It follows calls from method to method, so it comes before any of them is woven. */
    public static void check(ClassNode owner, CallLinker calls) {
        for (MethodNode method : owner.methods) {
            if (DeepCalls.isDeep(method) && method.instructions.size() > 0) {
                new DeepWeaver(owner, method, calls).check();
            }
        }
    }

    /** Copies the code of the methods that can run as loops. That code must be final, but none of them woven yet. */
    public static void addLoops(ClassNode owner, CallLinker calls) {
        RecursionGroup.addLoops(owner, calls);
    }

    private void check() {
        AbstractInsnNode start = Instructions.executed(method.instructions.getFirst());
        if (calls.suspends(method)) {
            throw failure(
                    "suspends, so it cannot also be @Deep. Remove @Deep: its frames move to the heap whenever it does"
                            + " suspend",
                    start);
        }
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            throw failure("is @Deep, so it cannot be synchronized. Take the lock in a method that calls it", start);
        }
        if (Types.size(Types.parameters(owner, method)) > Abi.MAX_PARAMETER_SLOTS) {
            throw failure("has too many parameters to be @Deep. Gather some in a record", start);
        }
        new DeepCalls(owner, calls).unmarkedCycle(method).ifPresent(call -> {
            throw failure(
                    "is @Deep, but recurses through " + call.name
                            + ", which is not, and would overflow the stack. Mark " + call.name + " @Deep too",
                    call);
        });
    }

    public List<FrameLayout.Point> weave() {
        findCalls();
        DeepEntries entries = new DeepEntries(owner, method);
        boolean counts = links.keySet().stream().allMatch(new DeepCalls(owner, calls)::staysInClass);
        if (counts) {
            MethodNode copy = DeepCalls.copy(method, method.access & ACC_SYNTHETIC);
            entries.addCounting(copy, DeepCalls.inCopy(method, links.keySet(), copy));
        } else {
            entries.addUncounted();
        }
        List<FrameLayout.Point> report = List.of();
        if (entries.hasHeap()) {
            entries.addTwinThatCounts();
        } else {
            report = addStateMachine(counts);
            entries.addHeapOnStrand();
        }
        entries.writeStub();
        if (Types.isStatic(method) && (method.access & ACC_PRIVATE) == 0) {
            new StubWriter(owner, method).addGateway();
        }
        return report;
    }

    private List<FrameLayout.Point> addStateMachine(boolean isSecondCopy) {
        MethodInsnNode entry = onStrand("enter");
        method.instructions.insert(entry);
        points.add(entry);
        DeferredAllocations.deferAcross(points, owner.name, method);
        FrameLayout layout = new FramePlanner(owner, method, points, calls.hierarchy()).plan();
        for (MethodInsnNode call : tailCalls) {
            CodeBuilder drop = new CodeBuilder()
                    .aload(layout.slots().frame())
                    .aload(layout.slots().strand());
            drop.add(Abi.invoke(Abi.DEEP_STRAND, "afterTailCall", Type.VOID_TYPE, Abi.FRAME_TYPE, Abi.STRAND_TYPE));
            method.instructions.insert(call, drop.list);
        }

        MethodNode twin = StateMachine.build(owner, method, layout, links, calls);
        twin.access |= isSecondCopy ? ACC_SYNTHETIC : 0;
        return layout.points().stream().filter(point -> point.call() != entry).toList();
    }

    private void findCalls() {
        DeepCalls deep = new DeepCalls(owner, calls);
        Set<AbstractInsnNode> underMonitor = new ControlFlow(method).underMonitor();
        for (AbstractInsnNode insn : method.instructions.toArray()) {
            if (!(insn instanceof MethodInsnNode call)) {
                continue;
            }
            if (underMonitor.contains(call) && deep.isMarked(call)) {
                throw failure(
                        "calls " + call.name
                                + ", which is @Deep, inside synchronized. A monitor cannot move to the heap;"
                                + " take the lock outside the recursion",
                        call);
            }
            Link link = underMonitor.contains(call) ? Link.PLAIN : deep.link(call);
            if (link != Link.PLAIN) {
                links.put(call, link);
                (TailCalls.passesResultOn(method, call) ? tailCalls : points).add(call);
            }
            if (link == Link.CARRIER && call.getOpcode() == INVOKESPECIAL) {
                method.instructions.insertBefore(call, onStrand("beforeSuperCall"));
            }
        }
    }

    private MethodInsnNode onStrand(String name) {
        MethodInsnNode call = new MethodInsnNode(INVOKESTATIC, Abi.DEEP_STRAND, name, "()V");
        links.put(call, Link.RUNTIME);
        return call;
    }

    private WeaveException failure(String problem, AbstractInsnNode where) {
        return Instructions.failure(owner, method, where, problem);
    }
}
