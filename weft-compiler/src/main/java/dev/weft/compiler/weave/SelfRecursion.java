package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.TypeFlow.State;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Weaves the commonest {@code @Deep} method, one that calls only itself, with no strand and no frames. The code is kept
 * nearly as written, but counts its depth; past a limit it hands over to a copy that is a {@link RecursionLoop}.
 *
 * <pre>
 * long sum(int n)                          { return sum(n, 0, null); }
 * long sum(int n, int depth, Spill unused) { if (depth == LIMIT) return sum(n, new Spill()); … sum(n - 1, depth + 1, null) … }
 * long sum(int n, Spill stack)             { the loop }
 * </pre>
 */
final class SelfRecursion {
    private static final int LIMIT = 256;

    private final ClassNode owner;
    private final MethodNode method;
    private final List<Type> parameters;
    private final Type result;
    private final String counting;

    SelfRecursion(ClassNode owner, MethodNode method) {
        this.owner = owner;
        this.method = method;
        this.parameters = Types.parameters(owner, method);
        this.result = Type.getReturnType(method.desc);
        this.counting = Abi.append(method.desc, List.of(Type.INT_TYPE, Abi.SPILL_TYPE));
    }

    /** Whether it suits a method with these deep calls: all go to itself, outside any try, over values it may cast. */
    boolean suits(Map<MethodInsnNode, Calls.Link> links, Hierarchy hierarchy) {
        boolean closed = links.entrySet().stream()
                .allMatch(call -> call.getValue() == Calls.Link.TWIN
                        && isSelfCall(call.getKey())
                        && Instructions.handlers(method, call.getKey()).isEmpty());
        if (!closed) {
            return false;
        }
        Map<AbstractInsnNode, State> atCalls = TypeFlow.before(owner.name, method, this::isSelfCall);
        Map<AbstractInsnNode, State> atReturns = TypeFlow.before(owner.name, method, Instructions::isReturn);
        return atCalls.values().stream()
                        .flatMap(state -> Stream.concat(state.locals().stream(), state.stack().stream()))
                        .allMatch(type -> Types.isNameable(Types.fromVerification(type), hierarchy))
                && atReturns.values().stream().allMatch(state -> state.stack().size() == Math.min(1, result.getSize()));
    }

    private boolean isSelfCall(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call
                && call.owner.equals(owner.name)
                && call.name.equals(method.name)
                && call.desc.equals(method.desc);
    }

    /** {@code calls} are all its deep calls. */
    void weave(Set<MethodInsnNode> calls, Stubs stubs) {
        MethodNode shallow = stubs.detachTwin(List.of());
        String twin = shallow.desc;
        shallow.desc = method.desc;
        shallow.maxLocals = method.maxLocals;
        Emit prologue = new Emit();
        int depth = method.maxLocals;
        if (!calls.isEmpty()) {
            MethodNode loop = new MethodNode(shallow.access | ACC_SYNTHETIC, method.name, method.desc, null, null);
            shallow.accept(loop);
            shallow.instructions.resetLabels();
            List<MethodInsnNode> copies = calls.stream()
                    .map(call -> (MethodInsnNode) loop.instructions.get(shallow.instructions.indexOf(call)))
                    .toList();
            new RecursionLoop(owner, loop, copies).rewrite();
            owner.methods.add(loop);
            countDepth(shallow, calls, depth, prologue, loop);
        }
        shallow.instructions.insert(prologue.list);
        shallow.desc = counting;
        owner.methods.add(enter().toMethod(shallow.access & (ACC_PRIVATE | ACC_STATIC), method.name, twin));
        stubs.writeForwardingStub(enter());
    }

    private void countDepth(MethodNode shallow, Set<MethodInsnNode> calls, int depth, Emit prologue, MethodNode loop) {
        for (AbstractInsnNode insn : shallow.instructions) {
            if (insn instanceof FrameNode frame) {
                frame.local = Types.withLocals(frame.local, depth, INTEGER);
            }
        }
        for (MethodInsnNode call : calls) {
            Emit deeper = new Emit().load(Type.INT_TYPE, depth).push(1).op(IADD).op(ACONST_NULL);
            shallow.instructions.insertBefore(call, deeper.list);
            call.desc = counting;
            call.setOpcode(Types.isStatic(method) ? INVOKESTATIC : INVOKESPECIAL);
        }
        LabelNode body = new LabelNode();
        prologue.load(Type.INT_TYPE, Types.size(parameters)).op(DUP).store(Type.INT_TYPE, depth);
        prologue.push(LIMIT).jump(IF_ICMPLT, body).loadAll(parameters, 0);
        prologue.type(NEW, Abi.SPILL).op(DUP).add(new MethodInsnNode(INVOKESPECIAL, Abi.SPILL, "<init>", "()V"));
        prologue.invokeOwn(owner, loop).returning(result);
        prologue.target(body, Types.withLocals(Types.toVerification(parameters), depth, INTEGER), List.of())
                .apartFrom(shallow.instructions.getFirst());
    }

    private Emit enter() {
        MethodNode shallow = new MethodNode(method.access, method.name, counting, null, null);
        return new Emit()
                .loadAll(parameters, 0)
                .push(0)
                .op(ACONST_NULL)
                .invokeOwn(owner, shallow)
                .returning(result);
    }
}
