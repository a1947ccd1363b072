package dev.weft.compiler.weave.durable;

import dev.weft.compiler.weave.flow.ControlFlow;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Says what can come after each suspending call of a {@code @Durable} method: which other calls, so that a load notices
 * one that was moved; and which tests of an exception's class, so that a load knows which classes must be kept.
 */
final class CallOrder {
    /**
     * What follows one call.
     *
     * @param calls the positions, among the method's suspending calls, of those that lie ahead within one turn of each loop
     * @param tested the classes that a {@code catch} or {@code instanceof} may still test for
     */
    record Sequel(List<Integer> calls, List<Type> tested) {}

    private final MethodNode method;
    private final InsnList code;
    private final ControlFlow flow;
    private final List<MethodInsnNode> calls;

    /** For the first instruction of each loop, the last one that jumps back to it. */
    private final Map<Integer, Integer> loopEnds = new HashMap<>();

    CallOrder(MethodNode method, ControlFlow flow, List<MethodInsnNode> calls) {
        this.method = method;
        this.code = method.instructions;
        this.flow = flow;
        this.calls = calls;
        for (int index = 0; index < code.size(); index++) {
            int from = index;
            flow.successors(from).filter(to -> to <= from).forEach(to -> loopEnds.put(to, from));
        }
    }

    Sequel after(MethodInsnNode call) {
        int start = code.indexOf(call);
        BitSet ahead = reachable(start, false);
        List<Integer> later = IntStream.range(0, calls.size())
                .filter(i -> calls.get(i) != call && ahead.get(code.indexOf(calls.get(i))))
                .boxed()
                .toList();
        return new Sequel(later, testedIn(reachable(start, true)));
    }

    private List<Type> testedIn(BitSet reached) {
        Stream<String> caught = method.tryCatchBlocks.stream()
                .filter(block -> reached.get(code.indexOf(block.handler)))
                .map(block -> block.type);
        Stream<String> compared = reached.stream()
                .mapToObj(code::get)
                .filter(insn -> insn.getOpcode() == Opcodes.INSTANCEOF)
                .map(CallOrder::operand);
        return Stream.concat(caught, compared)
                .filter(Objects::nonNull)
                .distinct()
                .map(Type::getObjectType)
                .toList();
    }

    private static String operand(AbstractInsnNode insn) {
        return ((TypeInsnNode) insn).desc;
    }

    /**
     * The instructions that can run from {@code start} on. Unless loops may {@code repeat}, a jump back to the top of a loop
     * leads to that loop's exits instead, so the code after a loop lies ahead of its body.
     */
    private BitSet reachable(int start, boolean repeat) {
        BitSet reached = new BitSet();
        BitSet leftLoops = new BitSet();
        Deque<Integer> work = new ArrayDeque<>(List.of(start));
        while (!work.isEmpty()) {
            int from = work.pop();
            if (reached.get(from)) {
                continue;
            }
            reached.set(from);
            flow.handlers(from).filter(to -> repeat || to > from).forEach(work::push);
            flow.successors(from).forEach(to -> {
                if (repeat || to > from) {
                    work.push(to);
                } else {
                    leaveLoop(to, leftLoops, work::push);
                }
            });
        }
        return reached;
    }

    /** javac lays a loop out in one piece, so a jump out of that range is an exit, or else a turn of an outer loop. */
    private void leaveLoop(int top, BitSet leftLoops, IntConsumer exits) {
        if (leftLoops.get(top)) {
            return;
        }
        leftLoops.set(top);
        int end = Objects.requireNonNull(loopEnds.get(top));
        IntStream.rangeClosed(top, end).flatMap(flow::successors).forEach(to -> {
            if (to > end) {
                exits.accept(to);
            } else if (to < top) {
                leaveLoop(to, leftLoops, exits);
            }
        });
    }
}
