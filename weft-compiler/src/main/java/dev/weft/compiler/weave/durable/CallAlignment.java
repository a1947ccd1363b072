package dev.weft.compiler.weave.durable;

import dev.weft.compiler.model.Accessors;
import dev.weft.compiler.model.DurableMethod.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Pairs the suspending calls of a method's bytecode with those of its source. They come in the same order, but javac
 * drops calls that a constant condition rules out.
 */
final class CallAlignment {
    private CallAlignment() {}

    /** The source of each call, or null unless there is exactly one way to pair them. */
    static @Nullable List<Call> align(List<MethodInsnNode> calls, List<Call> source) {
        boolean strict = calls.size() < source.size();
        List<Call> earliest = greedy(calls, source, strict);
        List<Call> latest = reversed(greedy(reversed(calls), reversed(source), strict));
        return earliest.size() == calls.size() && earliest.equals(latest) ? earliest : null;
    }

    private static List<Call> greedy(List<MethodInsnNode> calls, List<Call> source, boolean strict) {
        List<Call> paired = new ArrayList<>();
        for (Call candidate : source) {
            if (paired.size() < calls.size() && fits(calls.get(paired.size()), candidate, strict)) {
                paired.add(candidate);
            }
        }
        return paired;
    }

    private static boolean fits(MethodInsnNode call, Call source, boolean checkLiteral) {
        if (!call.name.equals(source.method()) && !Accessors.isAccessor(call.name)) {
            return false;
        }
        if (!checkLiteral || source.literal() == null) {
            return true;
        }
        AbstractInsnNode insn = call.getPrevious();
        for (; insn != null && !isSame(insn, call); insn = insn.getPrevious()) {
            if (insn instanceof LdcInsnNode constant && constant.cst.equals(source.literal())) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSame(AbstractInsnNode insn, MethodInsnNode call) {
        return insn instanceof MethodInsnNode other && other.owner.equals(call.owner) && other.name.equals(call.name);
    }

    private static <T> List<T> reversed(List<T> list) {
        List<T> copy = new ArrayList<>(list);
        Collections.reverse(copy);
        return copy;
    }
}
