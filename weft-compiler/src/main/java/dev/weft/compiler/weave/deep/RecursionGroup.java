package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * {@code @Deep} methods of one class that all lead to each other, and make no other deep calls. Past the shallow limit, they
 * run together as one {@link RecursionLoop}. A method that calls only itself is a group of one.
 *
 * @param calls each member, with its deep calls
 */
record RecursionGroup(ClassNode owner, Map<MethodNode, List<MethodInsnNode>> calls) {
    /** Adds the loop of each group in a class, and for each member the method that enters it. */
    static void addLoops(ClassNode owner, CallLinker linker) {
        DeepCalls deep = new DeepCalls(owner, linker);
        Map<MethodNode, List<MethodInsnNode>> candidates = new LinkedHashMap<>();
        for (MethodNode method : owner.methods) {
            if (DeepCalls.isDeep(method) && method.instructions.size() > 0) {
                List<MethodInsnNode> calls = deep.allIn(method);
                if (canLoop(owner, method, calls, deep, linker.hierarchy())) {
                    candidates.put(method, calls);
                }
            }
        }
        Map<MethodNode, Set<MethodNode>> reached = new LinkedHashMap<>();
        candidates.keySet().forEach(method -> reached.put(method, reachedFrom(method, candidates, deep)));
        for (Set<MethodNode> members : new LinkedHashSet<>(reached.values())) {
            if (members.stream().allMatch(member -> members.equals(reached.get(member)))) {
                Map<MethodNode, List<MethodInsnNode>> calls = new LinkedHashMap<>(candidates);
                calls.keySet().retainAll(members);
                new RecursionGroup(owner, calls).addLoop();
            }
        }
    }

    /** Each deep call must be bound to a method of the class and be outside any {@code try}, and each value castable. */
    private static boolean canLoop(
            ClassNode owner, MethodNode method, List<MethodInsnNode> calls, DeepCalls deep, Hierarchy hierarchy) {
        if (!DeepCalls.isBound(owner, method)
                || !calls.stream()
                        .allMatch(call -> deep.bound(call).isPresent()
                                && Instructions.handlers(method, call).isEmpty())) {
            return false;
        }
        Type result = Type.getReturnType(method.desc);
        List<Type> held = new ArrayList<>(Types.parameters(owner, method));
        held.add(result);
        for (State state : TypeFlow.before(owner.name, method, calls::contains).values()) {
            Stream.concat(state.locals().stream(), state.stack().stream())
                    .map(Types::fromVerification)
                    .forEach(held::add);
        }
        return held.stream().allMatch(type -> Types.isNameable(type, hierarchy))
                && TypeFlow.before(owner.name, method, Instructions::isReturn).values().stream()
                        .allMatch(state -> state.stack().size() == Math.min(1, result.getSize()));
    }

    private static Set<MethodNode> reachedFrom(
            MethodNode start, Map<MethodNode, List<MethodInsnNode>> candidates, DeepCalls deep) {
        Set<MethodNode> seen = new HashSet<>(Set.of(start));
        Deque<MethodNode> work = new ArrayDeque<>(seen);
        while (!work.isEmpty()) {
            for (MethodInsnNode call : candidates.getOrDefault(work.pop(), List.of())) {
                deep.bound(call).filter(seen::add).ifPresent(work::push);
            }
        }
        return seen;
    }

    private void addLoop() {
        MethodNode loop = new RecursionLoop(this).toMethod(loopName());
        CodeSizeEvaluator size = new CodeSizeEvaluator(null);
        loop.instructions.accept(size);
        // Frames on a strand are far faster than a loop that is never compiled.
        if (calls.size() == 1 || size.getMaxSize() <= Instructions.JIT_LIMIT) {
            owner.methods.add(loop);
            int index = 0;
            for (MethodNode member : calls.keySet()) {
                new DeepEntries(owner, member).addHeap(RecursionLoop.enter(owner, loop, member, index++));
            }
        }
    }

    /** Stack traces show it, as in {@code isEven$isOdd}. Overloads are set apart by more dollar signs. */
    private String loopName() {
        StringBuilder name = new StringBuilder(
                calls.keySet().stream().map(member -> member.name).collect(Collectors.joining("$")));
        while (owner.methods.stream()
                .anyMatch(method -> method.name.contentEquals(name) && method.desc.equals(RecursionLoop.DESCRIPTOR))) {
            name.append('$');
        }
        return name.toString();
    }
}
