package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import dev.weft.compiler.weave.link.StubWriter;
import dev.weft.compiler.weave.machine.FrameLayout.ExtraArgument;
import dev.weft.compiler.weave.machine.FrameLayout.Point;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Rewrites a method's body in its twin:
 *
 * <pre>
 * private int sum(int n, Strand strand, Frame frame) {
 *     if (frame != null) switch (frame.point) { case 0: restore locals and operands; take the result; goto after0; }
 *     …
 *     callee(…, strand, null);
 *     if (strand.unwinding) return save0(live values, frame, strand);
 *   after0:
 *     …
 * }
 * </pre>
 */
public final class StateMachine {
    private final ClassNode owner;
    private final MethodNode source;
    private final MethodNode twin;
    private final FrameLayout layout;
    private final AddedLocals slots;
    private final InsnList code;

    private StateMachine(ClassNode owner, MethodNode source, MethodNode twin, FrameLayout layout) {
        this.owner = owner;
        this.source = source;
        this.twin = twin;
        this.layout = layout;
        this.slots = layout.slots();
        this.code = twin.instructions;
    }

    /**
     * Moves the code of a method to a new twin, and makes a state machine of it there. The caller must then give the method
     * a stub for its body.
     *
     * @param links the calls that pass the strand on, which include every suspension point of the layout
     * @return the twin. The helpers that save and resume its frame follow it among the methods of the class.
     */
    public static MethodNode build(
            ClassNode owner, MethodNode method, FrameLayout layout, Map<MethodInsnNode, Link> links, CallLinker calls) {
        List<Type> extraTypes =
                layout.extraArguments().stream().map(ExtraArgument::type).toList();
        MethodNode twin = new StubWriter(owner, method).detachTwin(extraTypes);
        new StateMachine(owner, method, twin, layout).emit(links, calls, Abi.helperSuffix(owner, method));
        return twin;
    }

    private void emit(Map<MethodInsnNode, Link> links, CallLinker calls, String suffix) {
        for (AbstractInsnNode insn : code) {
            if (insn instanceof FrameNode frame) {
                frame.local = slots.extend(frame.local);
            }
        }
        reportCatches();
        trackLoops();
        List<Type> parameters = Types.parameters(owner, source);
        CodeBuilder entry = moveHiddenArguments(Types.size(parameters));
        if (!layout.points().isEmpty()) {
            FrameRestorer restorer = new FrameRestorer(owner, twin, layout, parameters);
            MethodNode resume = restorer.resumeMethod(suffix, calls.hierarchy());
            owner.methods.add(resume);
            FrameSaver saver = new FrameSaver(owner, source, layout, resume, suffix);
            List<LabelNode> afterCalls = layout.points().stream()
                    .map(point -> checkAfter(point, saver))
                    .toList();
            LabelNode body = new LabelNode();
            entry.aload(slots.frame())
                    .jump(IFNULL, body)
                    .add(restorer.dispatch(afterCalls))
                    .add(saver.sharedCode());
            entry.target(body, slots.extend(Types.toVerification(parameters)), List.of())
                    .apartFrom(code.getFirst());
        }
        link(code, links, calls, slots.strand(), slots.firstTemporary());
        code.insert(entry.list);
    }

    /** Makes each suspending call pass the strand, and replaces {@code Strand.current()}. */
    public static void link(
            InsnList code, Map<MethodInsnNode, Link> links, CallLinker calls, int strandSlot, int firstTemporary) {
        for (AbstractInsnNode insn : code.toArray()) {
            if (insn instanceof MethodInsnNode call && (links.containsKey(call) || Abi.isCurrentStrand(call))) {
                Link link = links.get(call);
                CodeBuilder linked = link == null
                        ? new CodeBuilder().aload(strandSlot)
                        : calls.emit(call, link, strandSlot, firstTemporary);
                code.insert(call, linked.list);
                code.remove(call);
            }
        }
    }

    /** The hidden arguments arrive in slots that the method's own locals use, so they move past those. */
    private CodeBuilder moveHiddenArguments(int first) {
        List<Integer> targets = new ArrayList<>(List.of(slots.strand(), slots.frame()));
        for (ExtraArgument unused : layout.extraArguments()) {
            targets.add(slots.firstTemporary() + targets.size() - 2);
        }
        CodeBuilder loads = new CodeBuilder();
        CodeBuilder stores = new CodeBuilder();
        for (int i = 0; i < targets.size(); i++) {
            if (targets.get(i) != first + i) {
                loads.aload(first + i);
                stores = new CodeBuilder().astore(targets.get(i)).add(stores);
            }
        }
        for (int i = 0; i < slots.loops(); i++) {
            stores.op(ACONST_NULL).astore(slots.source(i)).push(0).store(Type.INT_TYPE, slots.count(i));
        }
        return loads.add(stores);
    }

    private LabelNode checkAfter(Point point, FrameSaver saver) {
        List<Object> stack = new ArrayList<>(point.operands());
        if (point.result().getSize() > 0) {
            stack.add(Types.toVerification(point.result()));
        }
        LabelNode after = new LabelNode();
        CodeBuilder check =
                new CodeBuilder().aload(slots.strand()).add(Abi.unwinding()).jump(IFEQ, after);
        check.add(saver.saveAndReturn(point));
        check.target(after, slots.extend(TypeFlow.compact(point.locals())), stack)
                .apartFrom(point.call().getNext());
        code.insert(point.call(), check.list);
        return after;
    }

    private void trackLoops() {
        for (int i = 0; i < slots.loops(); i++) {
            ForEachLoop loop = layout.loops().get(i);
            CodeBuilder start =
                    new CodeBuilder().op(DUP).astore(slots.source(i)).push(0).store(Type.INT_TYPE, slots.count(i));
            code.insertBefore(loop.start(), start.list);
            code.insert(loop.next(), new IincInsnNode(slots.count(i), 1));
        }
    }

    /**
     * Shows the strand each exception that a handler catches, so that the handler sees the program's stack trace. After
     * a stack overflow there may be no room for that call, and the handler must run all the same.
     */
    private void reportCatches() {
        ControlFlow flow = new ControlFlow(twin);
        Set<AbstractInsnNode> underMonitor = flow.underMonitor();
        Map<LabelNode, Boolean> handlers = new LinkedHashMap<>();
        for (TryCatchBlockNode block : twin.tryCatchBlocks) {
            if (!underMonitor.contains(block.handler)) {
                handlers.computeIfAbsent(block.handler, handler -> CaughtTraces.maySee(handler, code, flow));
            }
        }
        handlers.forEach((handler, seen) -> {
            FrameNode frame = Instructions.frameAt(handler);
            LabelNode skip = new LabelNode();
            CodeBuilder report = new CodeBuilder()
                    .op(DUP)
                    .type(INSTANCEOF, "java/lang/StackOverflowError")
                    .jump(IFNE, skip);
            report.op(DUP).aload(slots.strand()).add(Abi.caught(seen));
            // The handler of a finally block often covers its own start. HotSpot's C1 refuses a method in which code
            // there can throw, so the report gets a handler of its own, which goes on to the same code.
            for (TryCatchBlockNode block : Instructions.handlers(twin, Instructions.executed(handler))) {
                if (block.handler == handler && block.type == null) {
                    LabelNode failed = new LabelNode();
                    report.jump(GOTO, skip)
                            .target(failed, frame.local, frame.stack)
                            .op(NOP);
                    twin.tryCatchBlocks.add(
                            twin.tryCatchBlocks.indexOf(block), new TryCatchBlockNode(handler, failed, failed, null));
                    break;
                }
            }
            code.insert(frame, report.target(skip, frame.local, frame.stack).list);
        });
    }
}
