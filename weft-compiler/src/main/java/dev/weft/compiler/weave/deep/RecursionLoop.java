package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.TailCalls;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import dev.weft.compiler.weave.machine.DeferredAllocations;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns a method's calls to itself into jumps, over a {@code Spill} that it takes as an extra argument. A call pushes what
 * is live and jumps to the start; a return, unless it is the outermost, pops that and jumps to just after the call. A
 * tail call pushes nothing.
 */
final class RecursionLoop {
    private record Site(MethodInsnNode call, State state, BitSet live, LabelNode after) {
        boolean saves(int slot) {
            Object type = state.locals().get(slot);
            return live.get(slot) && !TOP.equals(type) && !NULL.equals(type);
        }
    }

    private final ClassNode owner;
    private final MethodNode method;
    private final List<MethodInsnNode> calls;
    private final List<Type> parameters;
    private final Type result;

    /** The result, or nothing for a void method. */
    private final List<Type> results;

    private final LabelNode start = new LabelNode();

    // Added locals: the stack; the number of calls in progress, a long; then temporaries.
    private final int stack;
    private final int depth;
    private final int temporary;

    RecursionLoop(ClassNode owner, MethodNode method, List<MethodInsnNode> calls) {
        DeferredAllocations.deferAcross(Set.copyOf(calls), owner.name, method);
        this.owner = owner;
        this.method = method;
        this.calls = calls;
        this.parameters = Types.parameters(owner, method);
        this.result = Type.getReturnType(method.desc);
        this.results = result.getSize() == 0 ? List.of() : List.of(result);
        this.stack = method.maxLocals;
        this.depth = stack + 1;
        this.temporary = depth + 2;
    }

    /**
     * Whether a method with these deep calls can be a loop. Each must call the method itself, outside any {@code try}, and
     * the class must be able to cast every value that is live there.
     */
    static boolean suits(ClassNode owner, MethodNode method, Set<MethodInsnNode> calls, Hierarchy hierarchy) {
        boolean closed = DeepCalls.isBound(owner, method)
                && calls.stream()
                        .allMatch(call -> call.owner.equals(owner.name)
                                && call.name.equals(method.name)
                                && call.desc.equals(method.desc)
                                && Instructions.handlers(method, call).isEmpty());
        int results = Math.min(1, Type.getReturnType(method.desc).getSize());
        return closed
                && TypeFlow.before(owner.name, method, calls::contains).values().stream()
                        .flatMap(state -> Stream.concat(state.locals().stream(), state.stack().stream()))
                        .allMatch(type -> Types.isNameable(Types.fromVerification(type), hierarchy))
                && TypeFlow.before(owner.name, method, Instructions::isReturn).values().stream()
                        .allMatch(state -> state.stack().size() == results);
    }

    void rewrite() {
        InsnList code = method.instructions;
        Map<AbstractInsnNode, State> states = TypeFlow.before(owner.name, method, calls::contains);
        IntFunction<BitSet> liveness = new ControlFlow(method).liveness();
        List<Site> sites = new ArrayList<>();
        states.forEach((call, state) ->
                sites.add(new Site((MethodInsnNode) call, state, liveness.apply(code.indexOf(call)), new LabelNode())));
        List<Site> returning = sites.stream()
                .filter(site -> !TailCalls.passesResultOn(method, site.call))
                .toList();

        LabelNode returned = new LabelNode();
        for (AbstractInsnNode insn : code.toArray()) {
            if (insn instanceof FrameNode frame) {
                frame.local = extend(frame.local);
            } else if (Instructions.isReturn(insn) && !returning.isEmpty()) {
                replace(insn, new CodeBuilder().storeAll(results, temporary).jump(GOTO, returned));
            }
        }
        sites.forEach(site -> replace(site.call, descend(site, returning.indexOf(site), returning.size())));
        CodeBuilder prologue = new CodeBuilder().aload(Types.size(parameters)).astore(stack);
        prologue.op(LCONST_0).store(Type.LONG_TYPE, depth);
        if (!returning.isEmpty()) {
            // This comes first so that no jump backwards has operands, which would rule out on-stack replacement.
            prologue.jump(GOTO, start).add(ascend(returned, returning));
        }
        prologue.target(start, extend(Types.toVerification(parameters)), List.of());
        code.insert(prologue.apartFrom(code.getFirst()).list);
        // The second Spill is always null. Without it, f(int, int) would clash with the counting method of an overload
        // f(int).
        method.desc = Abi.append(method.desc, List.of(Abi.SPILL_TYPE, Abi.SPILL_TYPE));
    }

    /** {@code index} is the site's place among the {@code count} that are no tail calls, or -1. */
    private CodeBuilder descend(Site site, int index, int count) {
        CodeBuilder code = new CodeBuilder().storeAll(parameters, temporary);
        if (!Types.isStatic(method)) {
            code.aload(temporary)
                    .add(Abi.invoke("java/util/Objects", "requireNonNull", Abi.OBJECT_TYPE, Abi.OBJECT_TYPE));
            code.op(POP);
        }
        List<Object> operands = site.state.operandsUnder(site.call);
        for (int i = operands.size() - 1; i >= 0; i--) {
            Type type = Types.fromVerification(operands.get(i));
            code.add(index < 0 || NULL.equals(operands.get(i)) ? new CodeBuilder().pop(type) : push(type));
        }
        if (index >= 0) {
            for (int slot = site.state.locals().size() - 1; slot >= 0; slot--) {
                if (site.saves(slot)) {
                    Type type = Types.fromVerification(site.state.locals().get(slot));
                    code.load(type, slot).add(push(type));
                }
            }
            if (count > 1) {
                code.push(index).add(push(Type.INT_TYPE));
            }
            code.add(changeDepth(LADD));
        }
        code.loadAll(parameters, temporary).storeAll(parameters, 0).jump(GOTO, start);
        List<Object> afterwards = new ArrayList<>(operands);
        afterwards.addAll(Types.toVerification(results));
        return code.target(site.after, extend(TypeFlow.compact(site.state.locals())), afterwards)
                .apartFrom(site.call.getNext());
    }

    private CodeBuilder ascend(LabelNode returned, List<Site> sites) {
        List<Object> locals = extend(List.of());
        locals.addAll(Types.toVerification(results));
        List<LabelNode> cases = sites.stream().map(site -> new LabelNode()).toList();
        LabelNode inner = new LabelNode();
        CodeBuilder code = new CodeBuilder().target(returned, locals, List.of());
        code.load(Type.LONG_TYPE, depth).op(LCONST_0).op(LCMP).jump(IFNE, inner);
        code.loadAll(results, temporary).returning(result);
        code.target(inner, locals, List.of()).add(changeDepth(LSUB));
        if (sites.size() > 1) {
            code.add(pop(Type.INT_TYPE)).switchOnIndex(cases);
        }
        for (int i = 0; i < sites.size(); i++) {
            Site site = sites.get(i);
            code.target(cases.get(i), locals, List.of());
            for (int slot = 0; slot < site.state.locals().size(); slot++) {
                Object local = site.state.locals().get(slot);
                if (!TOP.equals(local)) {
                    // A dead local is not saved, but later stack map frames may still list it.
                    Type type = Types.fromVerification(local);
                    code.add(site.saves(slot) ? pop(type) : new CodeBuilder().zero(type))
                            .store(type, slot);
                }
            }
            for (Object operand : site.state.operandsUnder(site.call)) {
                code.add(
                        NULL.equals(operand)
                                ? new CodeBuilder().op(ACONST_NULL)
                                : pop(Types.fromVerification(operand)));
            }
            code.loadAll(results, temporary).jump(GOTO, site.after);
        }
        return code;
    }

    private CodeBuilder push(Type type) {
        CodeBuilder code = Types.isReference(type) ? new CodeBuilder() : new CodeBuilder().toBits(type);
        Type kept = Types.isReference(type) ? Abi.OBJECT_TYPE : Type.LONG_TYPE;
        return code.aload(stack).add(Abi.invoke(Abi.SPILL, "push", Type.VOID_TYPE, kept, Abi.SPILL_TYPE));
    }

    private CodeBuilder pop(Type type) {
        CodeBuilder code = new CodeBuilder().aload(stack);
        return Types.isReference(type)
                ? code.add(new MethodInsnNode(INVOKEVIRTUAL, Abi.SPILL, "popObject", "()Ljava/lang/Object;"))
                        .cast(type)
                : code.add(new MethodInsnNode(INVOKEVIRTUAL, Abi.SPILL, "popBits", "()J"))
                        .fromBits(type);
    }

    private CodeBuilder changeDepth(int opcode) {
        return new CodeBuilder()
                .load(Type.LONG_TYPE, depth)
                .op(LCONST_1)
                .op(opcode)
                .store(Type.LONG_TYPE, depth);
    }

    private List<Object> extend(List<Object> locals) {
        return Types.withLocals(locals, stack, Abi.SPILL, LONG);
    }

    private void replace(AbstractInsnNode insn, CodeBuilder with) {
        method.instructions.insert(insn, with.list);
        method.instructions.remove(insn);
    }
}
