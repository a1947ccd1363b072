package dev.weft.compiler.weave.resource;

import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IF_ACMPNE;
import static org.objectweb.asm.Opcodes.IF_ICMPEQ;
import static org.objectweb.asm.Opcodes.UNINITIALIZED_THIS;

import dev.weft.compiler.model.Accessors;
import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Makes a for-each over a generator that came straight from a call close that generator when it is left early, as if the
 * loop were the whole body of a try-with-resources.
 *
 * <pre>
 *       iterator = lines().iterator(); goto loop;
 * fail: throw GeneratorLoops.fail(thrown, where, iterator);
 * loop: …  GeneratorLoops.leave(where, iterator); break;  …
 * </pre>
 */
public final class LoopCloser {
    private static final Type ITERATOR = Type.getObjectType("java/util/Iterator");
    private static final Type STRING = Type.getType(String.class);
    private static final Type THROWABLE = Type.getType(Throwable.class);

    private final MethodNode method;
    private final ForEachLoop loop;
    private final LoopBody body;
    private final String where;
    private final Map<AbstractInsnNode, State> states;

    private LoopCloser(ClassNode owner, MethodNode method, ForEachLoop loop, JumpInsnNode test) {
        this.method = method;
        this.loop = loop;
        this.body = new LoopBody(method, loop, test, new ControlFlow(method));
        this.where = new StackTraceElement(
                        owner.name.replace('/', '.'), method.name, owner.sourceFile, Instructions.line(loop.store()))
                .toString();
        this.states =
                TypeFlow.before(owner.name, method, node -> node == loop.store().getNext() || body.contains(node));
    }

    /** Rewrites the loops of one method. */
    public static void closeAll(ClassNode owner, MethodNode method) {
        List<ForEachLoop> loops = new ArrayList<>(ForEachLoop.findAll(method));
        loops.removeIf(loop -> !ResourceTypes.isGenerator(loop.start().owner)
                || !followsCall(loop.start(), new ControlFlow(method))
                || !(Instructions.executed(loop.hasNext().getNext()) instanceof JumpInsnNode));
        // Outer loops come first, so an inner one finds their handlers around it, as it does any others.
        for (ForEachLoop loop : loops) {
            JumpInsnNode test =
                    (JumpInsnNode) Instructions.executed(loop.hasNext().getNext());
            new LoopCloser(owner, method, loop, test).rewrite();
        }
    }

    /** Whether the value on the stack is the result of a call on every way here. An accessor stands for a field. */
    private static boolean followsCall(AbstractInsnNode node, ControlFlow flow) {
        return flow.predecessorsOf(node).stream()
                .allMatch(before -> leavesValueAlone(before) ? followsCall(before, flow) : isCall(before));
    }

    private static boolean leavesValueAlone(AbstractInsnNode node) {
        return node.getOpcode() < 0 || node.getOpcode() == GOTO || node.getOpcode() == CHECKCAST;
    }

    private static boolean isCall(AbstractInsnNode node) {
        return node instanceof MethodInsnNode call && !Accessors.isAccessor(call.name);
    }

    private void rewrite() {
        State entry = Objects.requireNonNull(states.get(loop.store().getNext()));
        List<AbstractInsnNode> code = Arrays.stream(method.instructions.toArray())
                .filter(insn -> insn.getOpcode() >= 0)
                .toList();
        LabelNode handler = new LabelNode();
        cover(code, handler);
        code.stream().filter(body::contains).forEach(this::closeOnExitsFrom);

        LabelNode start = new LabelNode();
        CodeBuilder failed = new CodeBuilder().jump(GOTO, start);
        failed.target(handler, handlerLocals(entry), List.of(THROWABLE.getInternalName()));
        failed.constant(where).aload(loop.slot());
        failed.add(Abi.invoke(Abi.GENERATOR_LOOPS, "fail", THROWABLE, THROWABLE, STRING, ITERATOR));
        failed.op(ATHROW)
                .add(entry.target(start, method))
                .apartFrom(loop.store().getNext());
        method.instructions.insert(loop.store(), failed.list);
    }

    /** Puts each stretch of the loop's code under the handler, which is tried before those around the loop. */
    private void cover(List<AbstractInsnNode> code, LabelNode handler) {
        int index = 0;
        while (index < method.tryCatchBlocks.size() && !body.isEnclosing(method.tryCatchBlocks.get(index))) {
            index++;
        }
        LabelNode start = new LabelNode();
        for (int i = 1; i < code.size(); i++) {
            if (!body.contains(code.get(i))) {
                continue;
            }
            if (!body.contains(code.get(i - 1))) {
                start = new LabelNode();
                method.instructions.insertBefore(code.get(i), start);
            }
            if (i == code.size() - 1 || !body.contains(code.get(i + 1))) {
                LabelNode end = new LabelNode();
                method.instructions.insert(code.get(i), end);
                method.tryCatchBlocks.add(index, new TryCatchBlockNode(start, end, handler, null));
            }
        }
    }

    /** The handler needs the iterator, and what the handlers around it need. Other locals may change their types. */
    private List<Object> handlerLocals(State entry) {
        List<Object> bySlot = TypeFlow.neededBy(body.enclosing);
        if (UNINITIALIZED_THIS.equals(entry.locals().get(0))) {
            TypeFlow.setIfFree(bySlot, 0, UNINITIALIZED_THIS);
        }
        TypeFlow.setIfFree(bySlot, loop.slot(), ITERATOR.getInternalName());
        return TypeFlow.compact(bySlot);
    }

    private void closeOnExitsFrom(AbstractInsnNode insn) {
        if (insn.getOpcode() == GOTO) {
            if (body.leavesEarly(insn, ((JumpInsnNode) insn).label)) {
                insertLeave(insn.getPrevious(), new CodeBuilder());
            }
            return;
        }
        boolean fallsThrough = ControlFlow.fallsThrough(insn);
        if (fallsThrough && body.leavesEarly(insn, insn.getNext())) {
            insertLeave(insn, new CodeBuilder());
        }
        Map<LabelNode, LabelNode> detours = new HashMap<>();
        for (LabelNode target : Instructions.targets(insn)) {
            if (body.leavesEarly(insn, target) && !detours.containsKey(target)) {
                detours.put(target, addDetour(insn, target, fallsThrough));
            }
        }
        redirect(insn, label -> detours.getOrDefault(label, label));
    }

    /** Adds, right after a branch, code that closes the generator and goes on to one of its targets. */
    private LabelNode addDetour(AbstractInsnNode branch, LabelNode target, boolean fallsThrough) {
        int popped = branch.getOpcode() >= IF_ICMPEQ && branch.getOpcode() <= IF_ACMPNE ? 2 : 1;
        State state = Objects.requireNonNull(states.get(branch)).replacingTop(popped);
        LabelNode detour = new LabelNode();
        CodeBuilder before = new CodeBuilder();
        CodeBuilder after = new CodeBuilder().jump(GOTO, target);
        if (fallsThrough) {
            LabelNode onward = new LabelNode();
            before.jump(GOTO, onward);
            after.add(state.target(onward, method)).apartFrom(branch.getNext());
        }
        AbstractInsnNode frame = before.add(state.target(detour, method)).list.getLast();
        method.instructions.insert(branch, before.list);
        insertLeave(frame, after);
        return detour;
    }

    private static void redirect(AbstractInsnNode branch, UnaryOperator<LabelNode> replacement) {
        if (branch instanceof JumpInsnNode jump) {
            jump.label = replacement.apply(jump.label);
        } else if (branch instanceof TableSwitchInsnNode table) {
            table.labels.replaceAll(replacement);
            table.dflt = replacement.apply(table.dflt);
        } else if (branch instanceof LookupSwitchInsnNode lookup) {
            lookup.labels.replaceAll(replacement);
            lookup.dflt = replacement.apply(lookup.dflt);
        }
    }

    /** Closing happens outside the loop, so the handlers inside it get a hole where it does. */
    private void insertLeave(AbstractInsnNode previous, CodeBuilder then) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        CodeBuilder code = new CodeBuilder().add(start).constant(where).aload(loop.slot());
        code.add(Abi.invoke(Abi.GENERATOR_LOOPS, "leave", Type.VOID_TYPE, STRING, ITERATOR));
        method.instructions.insert(previous, code.add(end).add(then).list);
        for (TryCatchBlockNode block : Instructions.handlers(method, start)) {
            if (!body.isEnclosing(block)) {
                method.tryCatchBlocks.add(
                        method.tryCatchBlocks.indexOf(block),
                        new TryCatchBlockNode(block.start, start, block.handler, block.type));
                block.start = end;
            }
        }
        method.tryCatchBlocks.removeIf(block -> Instructions.executed(block.start) == Instructions.executed(block.end));
    }
}
