package dev.weft.compiler.weave.preempt;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.Loop;
import dev.weft.compiler.weave.flow.Loop.CountedTest;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.machine.DeferredAllocations;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts {@code Weft.yieldIfDue()} at the head of each loop of a {@code @Preemptible} method, ahead of weaving.
 *
 * <p>A call in a tight loop would keep the JIT from unrolling and vectorising it. So a loop whose iterations are sure to
 * be short runs in strips, with a poll between them:
 *
 * <pre>
 * head:  poll; if (i >= n) goto exit; stop = min(i + STRIP, n);        head:  poll; left = STRIP;
 * again: if (i >= stop) goto head; body; i++; goto again;              again: if (--left &lt; 0) goto head; loop as it was
 * </pre>
 */
public final class PollInserter {
    /** Instructions in one strip: about ten milliseconds at worst, if nearly every load misses the cache. */
    private static final int STRIP_COST = 1 << 19;

    private final MethodNode method;

    private PollInserter(MethodNode method) {
        this.method = method;
    }

    public static void insertAll(ClassNode owner, CallLinker calls) {
        Set<MethodNode> covered = new LinkedHashSet<>();
        for (MethodNode method : owner.methods) {
            if (ClassFiles.has(method, AnnotationNames.PREEMPTIBLE) && method.instructions.size() > 0) {
                if (!calls.suspends(method)) {
                    throw Instructions.failure(
                            owner,
                            method,
                            Instructions.executed(method.instructions.getFirst()),
                            "is @Preemptible, so its loops suspend. Mark it @Suspends too");
                }
                addWithLambdas(owner, method, covered);
            }
        }
        covered.stream().filter(calls::suspends).forEach(method -> {
            // With no points, this only gives each "new" a label of its own. One at a loop's head then stays apart from
            // the head's label, so that a poll can go between them.
            DeferredAllocations.deferAcross(Set.of(), owner.name, method);
            new PollInserter(method).insert();
        });
    }

    private static void addWithLambdas(ClassNode owner, MethodNode method, Set<MethodNode> covered) {
        if (!covered.add(method)) {
            return;
        }
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof InvokeDynamicInsnNode site
                    && site.bsmArgs.length > 1
                    && site.bsmArgs[1] instanceof Handle body
                    && body.getOwner().equals(owner.name)) {
                follow(owner, body.getName(), body.getDesc(), covered);
            } else if (method.name.contains(Abi.MARK) && insn instanceof MethodInsnNode call) {
                follow(owner, call.name, call.desc, covered); // A forwarder, which may stand before a lambda's body.
            }
        }
    }

    private static void follow(ClassNode owner, String name, String descriptor, Set<MethodNode> covered) {
        owner.methods.stream()
                .filter(each -> (each.access & ACC_SYNTHETIC) != 0 && each.name.equals(name))
                .filter(each ->
                        each.desc.equals(descriptor) || Abi.twin(each.desc).equals(descriptor))
                .forEach(lambda -> addWithLambdas(owner, lambda, covered));
    }

    private void insert() {
        Set<AbstractInsnNode> underMonitor = new ControlFlow(method).underMonitor();
        int counter = method.maxLocals;
        List<Runnable> edits = new ArrayList<>();
        // All the loops are measured first, since a poll in one would change the verdict on the next.
        for (Loop loop : Loop.findAll(method)) {
            if (!underMonitor.contains(loop.frame())) {
                int cost = loop.boundedCost();
                edits.add(() -> insert(loop, cost == Loop.UNBOUNDED ? 0 : Math.max(1, STRIP_COST / cost), counter));
            }
        }
        edits.forEach(Runnable::run);
        method.maxLocals += 2;
    }

    /** With a {@code strip} of zero, polls in every iteration. */
    private void insert(Loop loop, int strip, int counter) {
        List<TryCatchBlockNode> inner = loop.blocksOpeningInside();
        CodeBuilder code = new CodeBuilder().add(Abi.invoke("dev/weft/Weft", "yieldIfDue", Type.VOID_TYPE));
        if (strip > 0) {
            runInStrips(loop, strip, counter, code);
        }
        // A try that opens the body must not catch what the poll throws.
        LabelNode body = new LabelNode();
        inner.forEach(block -> block.start = body);
        method.instructions.insert(loop.frame(), code.add(body).list);
    }

    private void runInStrips(Loop loop, int strip, int counter, CodeBuilder code) {
        LabelNode again = new LabelNode();
        Optional<CountedTest> counted = loop.countedTest();
        Object counterType = Types.toVerification(counted.map(CountedTest::type).orElse(Type.INT_TYPE));
        for (AbstractInsnNode insn = loop.frame().getNext(); insn != loop.last(); insn = insn.getNext()) {
            if (insn instanceof FrameNode frame) {
                frame.local = Types.withLocals(frame.local, counter, counterType);
            }
        }
        loop.backEdges().forEach(edge -> ((JumpInsnNode) edge).label = again);
        LabelNode goOn = new LabelNode();
        List<Object> locals = Types.withLocals(loop.frame().local, counter, counterType);
        if (counted.isEmpty()) {
            code.push(strip).store(Type.INT_TYPE, counter).target(again, locals, loop.frame().stack);
            code.add(new IincInsnNode(counter, -1)).load(Type.INT_TYPE, counter).jump(IFGE, goOn);
        } else {
            CountedTest test = counted.get();
            for (AbstractInsnNode insn : test.all()) {
                method.instructions.remove(insn);
                code.add(insn);
            }
            code.add(endOfStrip(test, strip)).store(test.type(), counter).target(again, locals, loop.frame().stack);
            code.load(test.type(), test.index()).load(test.type(), counter);
            if (test.type().equals(Type.LONG_TYPE)) {
                code.op(LCMP).jump(IFLT, goOn);
            } else {
                code.jump(IF_ICMPLT, goOn);
            }
        }
        // The test jumps forwards: C2 puts a safepoint before a backward branch, and then does not vectorise.
        code.jump(GOTO, loop.head())
                .target(goOn, locals, loop.frame().stack)
                .apartFrom(loop.frame().getNext());
    }

    /** Pushes {@code min(min(i, MAX_VALUE - strip) + strip, limit)}, which cannot overflow. */
    private static CodeBuilder endOfStrip(CountedTest test, int strip) {
        Type type = test.type();
        boolean wide = type.equals(Type.LONG_TYPE);
        Object lastStart = wide ? (Object) (Long.MAX_VALUE - strip) : (Object) (Integer.MAX_VALUE - strip);
        CodeBuilder code = new CodeBuilder().load(type, test.index()).constant(lastStart);
        code.add(Abi.invoke("java/lang/Math", "min", type, type, type));
        code.constant(wide ? (Object) (long) strip : (Object) strip).op(type.getOpcode(IADD));
        test.limit().forEach(insn -> code.add(insn.clone(null)));
        return code.add(Abi.invoke("java/lang/Math", "min", type, type, type));
    }
}
