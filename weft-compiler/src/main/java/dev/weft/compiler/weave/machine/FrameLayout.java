package dev.weft.compiler.weave.machine;

import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.TypeFlow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Where each value of a method goes at each of its suspension points.
 *
 * @param frame the frame class
 * @param references how many of its reference fields the method uses
 * @param fixed parameters that are never assigned. Each is stored once, when the frame is made, and comes back as an
 *     argument, which keeps that code out of the method.
 * @param extraArguments values of types that the class may not cast to. A frame holds only {@code Object}s, so these
 *     return to the twin as extra arguments, through a call that the runtime links without an access check.
 * @param loops the for-each loops that have a suspension point inside
 * @param sharedLocals in a large method, the locals of each point, from which a {@link LocalTree} is built. It is empty in a
 *     small method, where each point has its own code to save and restore them.
 */
public record FrameLayout(
        FrameClass frame,
        int references,
        List<Value> fixed,
        List<ExtraArgument> extraArguments,
        List<ForEachLoop> loops,
        AddedLocals slots,
        List<Point> points,
        List<List<LocalTree.Local>> sharedLocals) {

    /** As in the runtime's {@code Point.Role}. */
    public enum Role {
        LOCAL,
        OPERAND,
        ITERATOR,
        SOURCE,
        COUNT
    }

    /**
     * One saved value.
     *
     * @param position its local slot; for an operand, its index on the stack
     * @param type what the verifier takes it for
     * @param field its index among the frame's references, or among its primitives
     * @param declared its type in source, if that is known, and otherwise {@code type}
     * @param name empty if it has none
     */
    public record Value(Role role, int position, Type type, int field, Type declared, String name) {}

    /** An extra argument: the reference in {@code field}, or if that is -1, the result of the call at {@code point}. */
    public record ExtraArgument(Type type, int field, int point) {}

    /**
     * One suspension point.
     *
     * @param locals the verification types of the method's own locals, by slot
     * @param operands those of the values that wait on the stack under the call's receiver and arguments
     */
    public record Point(
            int index,
            MethodInsnNode call,
            int line,
            List<Object> locals,
            List<Object> operands,
            List<Value> values,
            List<TryCatchBlockNode> handlers) {

        public Type result() {
            return Type.getReturnType(call.desc);
        }

        @Nullable
        Value operand(int position) {
            return find(true, position);
        }

        public @Nullable Value local(int slot) {
            return find(false, slot);
        }

        private @Nullable Value find(boolean operand, int position) {
            for (Value value : values) {
                if ((value.role() == Role.OPERAND) == operand && value.position() == position) {
                    return value;
                }
            }
            return null;
        }

        public String callee() {
            return Types.simpleName(Type.getObjectType(call.owner)) + "." + call.name;
        }

        /** The text that the runtime's {@code Point} parses. */
        public String describe() {
            StringBuilder text = new StringBuilder(handlers.isEmpty() ? "^" : "");
            text.append(line).append('\n').append(callee());
            for (Value value : values) {
                text.append('\n').append(value.role()).append(' ').append(value.field());
                text.append(' ').append(value.declared()).append(' ').append(value.name());
            }
            return text.toString();
        }
    }

    boolean isFixed(Value value) {
        return value.role() == Role.LOCAL && fixed.stream().anyMatch(each -> each.position() == value.position());
    }

    boolean sharesCode() {
        return !sharedLocals.isEmpty();
    }

    /** Whether shared code may leave a reference in a field that is dead at some point. */
    boolean clearsDeadReferences() {
        return sharesCode()
                && points.stream()
                        .anyMatch(point -> point.values().stream()
                                        .filter(value -> Types.isReference(value.type()))
                                        .count()
                                < references);
    }

    /** The locals of a stack map frame in which only these are set, and the frame has been cast to its class. */
    List<Object> stackMapLocals(List<LocalTree.Local> locals) {
        List<Object> bySlot = new ArrayList<>(Collections.nCopies(slots.strand(), Opcodes.TOP));
        locals.stream()
                .filter(local -> local.slot() < bySlot.size())
                .forEach(local -> bySlot.set(local.slot(), local.type()));
        return slots.extend(TypeFlow.compact(bySlot), frame.name());
    }
}
