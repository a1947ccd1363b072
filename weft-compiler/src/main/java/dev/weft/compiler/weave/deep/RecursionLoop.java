package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Joins the code of a {@link RecursionGroup} in one method, and turns its deep calls into jumps over a {@code Spill}. A call
 * pushes what is live and jumps to its callee's start; a return, unless it is the outermost, pops that and jumps to just
 * after the call. A tail call pushes nothing.
 *
 * <p>The members share the method's local slots. The outermost call's arguments and result travel on the spill.
 */
final class RecursionLoop {
    /** The spill, and the index of the member to start with. */
    static final String DESCRIPTOR = Type.getMethodDescriptor(Type.VOID_TYPE, Abi.SPILL_TYPE, Type.INT_TYPE);

    private record Member(MethodNode code, List<Type> parameters, LabelNode start) {}

    private record Site(Member caller, MethodInsnNode call, State state, BitSet live, LabelNode after) {
        boolean saves(int slot) {
            Object type = state.locals().get(slot);
            return live.get(slot) && !TOP.equals(type) && !NULL.equals(type);
        }
    }

    /** By name and descriptor. */
    private final Map<String, Member> members = new LinkedHashMap<>();

    private final List<Site> sites = new ArrayList<>();

    /** The sites that are no tail calls. */
    private final List<Site> returning;

    private final LabelNode returned = new LabelNode();

    // Added locals: the spill; the number of calls in progress; the latest result, of either kind; then temporaries.
    private final int stack;
    private final int depth;
    private final int resultBits;
    private final int resultObject;
    private final int temporary;

    RecursionLoop(RecursionGroup group) {
        group.calls().forEach((method, calls) -> addMember(group.owner(), method, calls));
        returning = sites.stream()
                .filter(site -> !TailCalls.passesResultOn(site.caller.code, site.call))
                .toList();
        stack = members.values().stream()
                .mapToInt(member -> member.code.maxLocals)
                .reduce(2, Math::max);
        depth = stack + 1;
        resultBits = depth + 2;
        resultObject = resultBits + 2;
        temporary = resultObject + 1;
    }

    private void addMember(ClassNode owner, MethodNode method, List<MethodInsnNode> originalCalls) {
        MethodNode code = DeepCalls.copy(method, 0);
        List<MethodInsnNode> calls = DeepCalls.inCopy(method, originalCalls, code);
        DeferredAllocations.deferAcross(Set.copyOf(calls), owner.name, code);
        Member member = new Member(code, Types.parameters(owner, method), new LabelNode());
        members.put(method.name + method.desc, member);
        IntFunction<BitSet> liveness = new ControlFlow(code).liveness();
        TypeFlow.before(owner.name, code, calls::contains).forEach((call, state) -> {
            BitSet live = liveness.apply(code.instructions.indexOf(call));
            sites.add(new Site(member, (MethodInsnNode) call, state, live, new LabelNode()));
        });
    }

    /** The body of a method with a member's signature, which runs that member in the loop. */
    static CodeBuilder enter(ClassNode owner, MethodNode loop, MethodNode member, int index) {
        List<Type> parameters = Types.parameters(owner, member);
        int spill = Types.size(parameters);
        CodeBuilder code = new CodeBuilder().newChecked(Abi.SPILL).astore(spill).loadAll(parameters, 0);
        for (int i = parameters.size() - 1; i >= 0; i--) {
            code.add(push(parameters.get(i), spill));
        }
        code.aload(spill).push(index).invokeOwn(owner, loop);
        Type result = Type.getReturnType(member.desc);
        return (result.getSize() == 0 ? code : code.add(pop(result, spill))).returning(result);
    }

    MethodNode toMethod(String name) {
        members.values().forEach(this::redirectReturns);
        sites.forEach(site -> replace(site.caller, site.call, descend(site)));
        // The way back up comes first, because a backward jump with operands rules out on-stack replacement.
        MethodNode loop = start().add(ascend()).toMethod(ACC_PRIVATE | ACC_STATIC, name, DESCRIPTOR);
        loop.localVariables = new ArrayList<>();
        for (Member member : members.values()) {
            CodeBuilder start =
                    new CodeBuilder().target(member.start, extend(Types.toVerification(member.parameters)), List.of());
            loop.instructions.add(start.apartFrom(member.code.instructions.getFirst()).list);
            loop.instructions.add(member.code.instructions);
            loop.tryCatchBlocks.addAll(member.code.tryCatchBlocks);
            loop.localVariables.addAll(member.code.localVariables);
        }
        return loop;
    }

    private CodeBuilder start() {
        CodeBuilder code =
                new CodeBuilder().aload(0).astore(stack).op(ACONST_NULL).astore(resultObject);
        code.op(LCONST_0).store(Type.LONG_TYPE, depth).op(LCONST_0).store(Type.LONG_TYPE, resultBits);
        List<LabelNode> cases =
                members.values().stream().map(member -> new LabelNode()).toList();
        if (cases.size() > 1) {
            code.load(Type.INT_TYPE, 1).switchOnIndex(cases);
        }
        int index = 0;
        for (Member member : members.values()) {
            code.target(cases.get(index++), extend(List.of()), List.of());
            member.parameters.forEach(type -> code.add(pop(type, stack)));
            code.storeAll(member.parameters, 0).jump(GOTO, member.start);
        }
        return code;
    }

    private void redirectReturns(Member member) {
        Type result = Type.getReturnType(member.code.desc);
        for (AbstractInsnNode insn : member.code.instructions.toArray()) {
            if (insn instanceof FrameNode frame) {
                frame.local = extend(frame.local);
            } else if (Instructions.isReturn(insn)) {
                CodeBuilder code = new CodeBuilder();
                if (Types.isReference(result)) {
                    code.astore(resultObject);
                } else if (result.getSize() > 0) {
                    code.toBits(result).store(Type.LONG_TYPE, resultBits);
                }
                replace(member, insn, code.jump(GOTO, returned));
            }
        }
    }

    private CodeBuilder descend(Site site) {
        Member callee = Objects.requireNonNull(members.get(site.call.name + site.call.desc));
        int index = returning.indexOf(site);
        CodeBuilder code = new CodeBuilder().storeAll(callee.parameters, temporary);
        if (!Types.isStatic(callee.code)) {
            code.aload(temporary)
                    .add(Abi.invoke("java/util/Objects", "requireNonNull", Abi.OBJECT_TYPE, Abi.OBJECT_TYPE));
            code.op(POP);
        }
        List<Object> operands = site.state.operandsUnder(site.call);
        for (int i = operands.size() - 1; i >= 0; i--) {
            Type type = Types.fromVerification(operands.get(i));
            code.add(index < 0 || NULL.equals(operands.get(i)) ? new CodeBuilder().pop(type) : push(type, stack));
        }
        if (index >= 0) {
            for (int slot = site.state.locals().size() - 1; slot >= 0; slot--) {
                if (site.saves(slot)) {
                    Type type = Types.fromVerification(site.state.locals().get(slot));
                    code.load(type, slot).add(push(type, stack));
                }
            }
            if (returning.size() > 1) {
                code.push(index).add(push(Type.INT_TYPE, stack));
            }
            code.add(changeDepth(LADD));
        }
        code.loadAll(callee.parameters, temporary)
                .storeAll(callee.parameters, 0)
                .jump(GOTO, callee.start);
        List<Object> afterwards = new ArrayList<>(operands);
        Type result = Type.getReturnType(site.call.desc);
        if (result.getSize() > 0) {
            afterwards.add(Types.toVerification(result));
        }
        return code.target(site.after, extend(TypeFlow.compact(site.state.locals())), afterwards)
                .apartFrom(site.call.getNext());
    }

    private CodeBuilder ascend() {
        List<Object> locals = extend(List.of());
        List<LabelNode> cases = returning.stream().map(site -> new LabelNode()).toList();
        LabelNode inner = new LabelNode();
        CodeBuilder code = new CodeBuilder().target(returned, locals, List.of());
        if (!returning.isEmpty()) {
            code.load(Type.LONG_TYPE, depth).op(LCONST_0).op(LCMP).jump(IFNE, inner);
        }
        code.load(Type.LONG_TYPE, resultBits).add(push(Type.LONG_TYPE, stack));
        code.aload(resultObject).add(push(Abi.OBJECT_TYPE, stack)).op(RETURN);
        if (!returning.isEmpty()) {
            code.target(inner, locals, List.of()).add(changeDepth(LSUB));
        }
        if (returning.size() > 1) {
            code.add(pop(Type.INT_TYPE, stack)).switchOnIndex(cases);
        }
        for (int i = 0; i < returning.size(); i++) {
            code.target(cases.get(i), locals, List.of()).add(goOnAfter(returning.get(i)));
        }
        return code;
    }

    private CodeBuilder goOnAfter(Site site) {
        CodeBuilder code = new CodeBuilder();
        for (int slot = 0; slot < site.state.locals().size(); slot++) {
            Object local = site.state.locals().get(slot);
            if (!TOP.equals(local)) {
                // A dead local is not saved, but later stack map frames may still list it.
                Type type = Types.fromVerification(local);
                code.add(site.saves(slot) ? pop(type, stack) : new CodeBuilder().zero(type))
                        .store(type, slot);
            }
        }
        for (Object operand : site.state.operandsUnder(site.call)) {
            code.add(
                    NULL.equals(operand)
                            ? new CodeBuilder().op(ACONST_NULL)
                            : pop(Types.fromVerification(operand), stack));
        }
        Type result = Type.getReturnType(site.call.desc);
        if (Types.isReference(result)) {
            code.aload(resultObject).cast(result).op(ACONST_NULL).astore(resultObject);
        } else if (result.getSize() > 0) {
            code.load(Type.LONG_TYPE, resultBits).fromBits(result);
        }
        return code.jump(GOTO, site.after);
    }

    private static CodeBuilder push(Type type, int spill) {
        CodeBuilder code = Types.isReference(type) ? new CodeBuilder() : new CodeBuilder().toBits(type);
        Type kept = Types.isReference(type) ? Abi.OBJECT_TYPE : Type.LONG_TYPE;
        return code.aload(spill).add(Abi.invoke(Abi.SPILL, "push", Type.VOID_TYPE, kept, Abi.SPILL_TYPE));
    }

    private static CodeBuilder pop(Type type, int spill) {
        CodeBuilder code = new CodeBuilder().aload(spill);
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
        return Types.withLocals(locals, stack, Abi.SPILL, LONG, LONG, Abi.OBJECT_TYPE.getInternalName());
    }

    private static void replace(Member member, AbstractInsnNode insn, CodeBuilder with) {
        member.code.instructions.insert(insn, with.list);
        member.code.instructions.remove(insn);
    }
}
