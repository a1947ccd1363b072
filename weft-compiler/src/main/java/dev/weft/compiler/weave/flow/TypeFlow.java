package dev.weft.compiler.weave.flow;

import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * The types that the verifier will see. They follow from the stack map frames that the method already has, so no common
 * superclass is ever computed, and no class is looked up.
 */
public final class TypeFlow {
    /**
     * The verification types before one instruction. An object that is not yet constructed appears as the {@code new}
     * instruction that made it.
     *
     * @param locals by slot; the second half of a wide value is {@code TOP}
     * @param stack one entry for each value
     */
    public record State(List<Object> locals, List<Object> stack) {
        /** The values that wait on the stack under the receiver and arguments of the call that comes next. */
        public List<Object> operandsUnder(MethodInsnNode call) {
            int consumed = Types.arguments(call.desc).size() + (call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1);
            return stack.subList(0, stack.size() - consumed);
        }

        /** The state once so many values have been popped, and others pushed. */
        public State replacingTop(int popped, Object... pushed) {
            List<Object> after = new ArrayList<>(stack.subList(0, stack.size() - popped));
            after.addAll(List.of(pushed));
            return new State(locals, after);
        }

        /** A jump target in {@code method} that has this state. */
        public CodeBuilder target(LabelNode label, MethodNode method) {
            return new CodeBuilder().target(label, inFrame(compact(locals), method), inFrame(stack, method));
        }

        /** A frame names an object that is not yet constructed by a label on its {@code new}. */
        private static List<Object> inFrame(List<Object> types, MethodNode method) {
            List<Object> named = new ArrayList<>(types);
            named.replaceAll(type -> {
                if (!(type instanceof AbstractInsnNode allocation)) {
                    return type;
                }
                LabelNode label = new LabelNode();
                method.instructions.insertBefore(allocation, label);
                return label;
            });
            return named;
        }
    }

    private TypeFlow() {}

    /** The state before each instruction that {@code wanted} accepts, in code order. */
    public static Map<AbstractInsnNode, State> before(
            String owner, MethodNode method, Predicate<AbstractInsnNode> wanted) {
        Map<Label, AbstractInsnNode> allocations = new HashMap<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof LabelNode label) {
                allocations.put(label.getLabel(), Instructions.executed(label));
            }
        }
        AnalyzerAdapter analyzer = new AnalyzerAdapter(owner, method.access, method.name, method.desc, null);
        Map<AbstractInsnNode, State> states = new LinkedHashMap<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (wanted.test(insn)) {
                states.put(
                        insn,
                        new State(
                                resolve(analyzer.locals, allocations), compact(resolve(analyzer.stack, allocations))));
            }
            insn.accept(analyzer);
            if (insn.getOpcode() == Opcodes.NEW) {
                allocations.put((Label) analyzer.stack.get(analyzer.stack.size() - 1), insn);
            }
        }
        return states;
    }

    private static List<Object> resolve(List<Object> types, Map<Label, AbstractInsnNode> allocations) {
        return types.stream()
                .map(type -> type instanceof Label label ? allocations.get(label) : type)
                .toList();
    }

    /**
     * The types, by slot, of the locals that some handlers need. Each of them accepts every instruction that it covers, so
     * wherever they all apply, what any one of them lists is there.
     */
    public static List<Object> neededBy(List<TryCatchBlockNode> handlers) {
        List<Object> bySlot = new ArrayList<>();
        handlers.forEach(block -> fillIn(bySlot, Instructions.frameAt(block.handler).local));
        return bySlot;
    }

    /** Puts the locals of a stack map frame in those slots that are still free. */
    public static void fillIn(List<Object> bySlot, List<Object> locals) {
        int slot = 0;
        for (Object type : locals) {
            setIfFree(bySlot, slot, type);
            slot += Types.slots(type);
        }
    }

    public static void setIfFree(List<Object> bySlot, int slot, Object type) {
        while (bySlot.size() <= slot) {
            bySlot.add(Opcodes.TOP);
        }
        if (Opcodes.TOP.equals(bySlot.get(slot))) {
            bySlot.set(slot, type);
        }
    }

    /** Turns types by slot into types by value, as a frame lists them. */
    public static List<Object> compact(List<Object> bySlot) {
        List<Object> byValue = new ArrayList<>();
        for (int slot = 0; slot < bySlot.size(); slot += Types.slots(bySlot.get(slot))) {
            byValue.add(bySlot.get(slot));
        }
        return byValue;
    }
}
