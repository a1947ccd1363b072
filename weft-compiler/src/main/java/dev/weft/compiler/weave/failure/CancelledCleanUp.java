package dev.weft.compiler.weave.failure;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.flow.TypeFlow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Keeps a cancellation from hiding a failure. In a {@code finally} block, and in a {@code catch} that always throws its
 * exception again, a {@code Cancelled} would replace the exception that is passing through. It still does, but takes that
 * exception along as suppressed.
 */
final class CancelledCleanUp {
    private static final String CANCELLED = "dev/weft/Cancelled";

    private CancelledCleanUp() {}

    static void guardAll(MethodNode method, AddedHandlers added) {
        // Outer blocks come first, so that the guard of one is there to cover the guards inside it.
        List<LabelNode> handlers = method.tryCatchBlocks.stream()
                .map(block -> block.handler)
                .distinct()
                .sorted(Comparator.comparingInt(method.instructions::indexOf))
                .toList();
        for (LabelNode handler : handlers) {
            AbstractInsnNode rethrow = AddedHandlers.rethrow(handler);
            if (rethrow != null && needsGuard(method, handler, rethrow)) {
                guard(method, handler, rethrow, added);
            }
        }
    }

    /** Whether the clean-up makes a call that may be cancelled, and has no way out on which the exception is dropped. */
    private static boolean needsGuard(MethodNode method, LabelNode handler, AbstractInsnNode rethrow) {
        InsnList code = method.instructions;
        boolean calls = false;
        for (AbstractInsnNode insn = handler; insn != rethrow; insn = insn.getNext()) {
            boolean leaves = Instructions.targets(insn).stream()
                    .map(code::indexOf)
                    .anyMatch(target -> target < code.indexOf(handler) || target > code.indexOf(rethrow));
            if (leaves || Instructions.isReturn(insn)) {
                return false;
            }
            calls |= insn instanceof MethodInsnNode call && mayBeCancelled(method, call, rethrow);
        }
        return calls && !isInitialising(handler);
    }

    /** A try-with-resources catches whatever its {@code close()} throws, and suppresses it by itself. */
    private static boolean mayBeCancelled(MethodNode method, MethodInsnNode call, AbstractInsnNode rethrow) {
        if (call.owner.equals("java/lang/Throwable") || FailureHandlers.isInsideWeft(call.owner)) {
            return false;
        }
        List<TryCatchBlockNode> outer = Instructions.handlers(method, rethrow);
        return Instructions.handlers(method, call).stream()
                .noneMatch(block -> "java/lang/Throwable".equals(block.type)
                        && !outer.contains(block)
                        && AddedHandlers.rethrow(block.handler) == null);
    }

    private static boolean isInitialising(LabelNode handler) {
        return Instructions.frameAt(handler).local.contains(UNINITIALIZED_THIS);
    }

    private static void guard(MethodNode method, LabelNode handler, AbstractInsnNode rethrow, AddedHandlers added) {
        VarInsnNode store = (VarInsnNode) Instructions.executed(handler);
        List<TryCatchBlockNode> outer = Instructions.handlers(method, rethrow);
        // The JVM tries handlers in order: this one comes after those inside the clean-up, and before those around it.
        int position = outer.isEmpty() ? method.tryCatchBlocks.size() : method.tryCatchBlocks.indexOf(outer.get(0));

        Object passing = Instructions.frameAt(handler).stack.get(0);
        // The handlers that other stages have added list only the locals that they need.
        for (AbstractInsnNode insn = store; insn != rethrow; insn = insn.getNext()) {
            if (insn instanceof FrameNode frame) {
                List<Object> listed = new ArrayList<>();
                TypeFlow.fillIn(listed, frame.local);
                TypeFlow.setIfFree(listed, store.var, passing);
                frame.local = TypeFlow.compact(listed);
            }
        }
        List<Object> slots = added.localsFor(outer);
        TypeFlow.setIfFree(slots, store.var, passing);
        LabelNode guard =
                added.add(CANCELLED, slots, new CodeBuilder().aload(store.var).add(Abi.keepOn()), outer);

        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        method.instructions.insert(store, start);
        method.instructions.insertBefore(rethrow, end);
        method.tryCatchBlocks.add(position, new TryCatchBlockNode(start, end, guard, CANCELLED));
    }
}
