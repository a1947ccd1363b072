package dev.weft.compiler.weave.durable;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.DurableMethod;
import dev.weft.compiler.model.DurableMethod.Call;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.durable.CallOrder.Sequel;
import dev.weft.compiler.weave.durable.NamedSlots.Named;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import dev.weft.compiler.weave.link.CallLinker.Link;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Prepares a {@code @Durable} method, so that the ordinary stages give it frames that can be stored. At each point it
 * reads every variable in scope, which keeps them all in the frame; and it widens each to its declared type, so that a
 * value from other code fits. Before a call that a run makes again when it resumes, it adds a checkpoint. A
 * transaction or a spawn has two points: one in the call, where it commits, and a checkpoint from which it is tried again.
 */
public final class DurablePoints {
    public static final Prepared NONE = new Prepared("", "", 0, List.of(), List.of());

    private static final String RUN = DurableMethod.RUN.replace('.', '/');
    private static final String CHECKPOINTS = "dev/weft/durable/runtime/Checkpoints";

    /** A point at which the frame may be stored. It is in {@code suspends}, which is {@code call} or its checkpoint. */
    public record Stored(
            MethodInsnNode suspends, MethodInsnNode call, Call source, List<Named> locals, Sequel sequel) {}

    /** What {@link ResumableAnnotations} needs to describe the method. */
    public record Prepared(String name, String method, int version, List<Stored> points, List<Stored> retries) {}

    private final ClassNode owner;
    private final MethodNode method;
    private final Hierarchy hierarchy;

    public DurablePoints(ClassNode owner, MethodNode method, Hierarchy hierarchy) {
        this.owner = owner;
        this.method = method;
        this.hierarchy = hierarchy;
    }

    /** Adds any checkpoints to {@code links}. A method that is not durable has no points. */
    public Prepared prepare(Map<MethodInsnNode, Link> links) {
        List<MethodInsnNode> calls = List.copyOf(links.keySet());
        if (!ClassFiles.has(method, DurableMethod.ANNOTATION) || (method.access & ACC_BRIDGE) != 0) {
            for (MethodInsnNode call : calls) {
                if (call.owner.equals(RUN) && !owner.name.equals(RUN)) {
                    throw failure(
                            call,
                            "calls Run." + call.name + " but is not @Durable, so it could not be stored."
                                    + " Make the call in a method with that mark, and not in a lambda");
                }
            }
            return NONE;
        }
        AbstractInsnNode first = Instructions.executed(method.instructions.getFirst());
        DurableMethod source = hierarchy
                .resolver()
                .durable(owner.name, method.name, method.desc)
                .orElseThrow(() -> failure(
                        first,
                        "is @Durable, and the names that it stores come from its source."
                                + " Compile it with weft-compiler on the annotation processor path"));
        List<Call> sources = CallAlignment.align(calls, source.calls());
        if (sources == null) {
            throw failure(
                    first,
                    "is @Durable, but its suspending calls cannot be told apart. Remove any that can never"
                            + " run; and where a try or a loop calls a close() or iterator() that suspends, call it by name");
        }
        Map<AbstractInsnNode, State> states = TypeFlow.before(owner.name, method, insn -> insn.getOpcode() >= 0);
        ControlFlow flow = new ControlFlow(method);
        IntFunction<BitSet> liveness = flow.liveness();
        CallOrder order = new CallOrder(method, flow, calls);
        List<Stored> points = new ArrayList<>();
        List<Stored> retries = new ArrayList<>();
        List<Runnable> edits = new ArrayList<>();
        for (MethodInsnNode call : calls) {
            Call written = sources.get(points.size());
            requireNoOperands(call, Objects.requireNonNull(states.get(call)));
            Function<Boolean, Stored> point = before -> {
                AbstractInsnNode place = before ? startOf(call, states, flow, links.keySet()) : call;
                List<Object> types = Objects.requireNonNull(states.get(place)).locals();
                BitSet live = liveness.apply(method.instructions.indexOf(place));
                List<Named> locals = new NamedSlots(
                                method,
                                hierarchy.resolver(),
                                place,
                                types,
                                live,
                                problem ->
                                        failure(call, "is @Durable, but at \"" + written.label() + "\" it " + problem))
                        .find(before ? written.scopeBefore() : written.scope());
                MethodInsnNode suspends = before ? new MethodInsnNode(INVOKESTATIC, CHECKPOINTS, "reach", "()V") : call;
                edits.add(() -> {
                    if (before) {
                        method.instructions.insertBefore(place, suspends);
                        links.put(suspends, Link.RUNTIME);
                    }
                    keep(locals, types, suspends);
                });
                return new Stored(suspends, call, written, locals, order.after(call));
            };
            points.add(point.apply(DurableMethod.isRepeated(call.owner.replace('/', '.'), call.name)));
            if (call.owner.equals(RUN) && (call.name.startsWith("transaction") || call.name.startsWith("spawn"))) {
                retries.add(point.apply(true));
            }
        }
        edits.forEach(Runnable::run);
        return new Prepared(source.name(), method.name, source.version(), points, retries);
    }

    private void keep(List<Named> locals, List<Object> types, MethodInsnNode point) {
        CodeBuilder before = new CodeBuilder();
        CodeBuilder after = new CodeBuilder();
        for (Named local : locals) {
            Type declared = local.declared();
            if (local.kind() == NamedSlots.Kind.ITERABLE_LOOP) {
                continue;
            }
            Object actual = types.get(local.slot());
            if (!Types.toVerification(declared).equals(actual) && Types.isNameable(declared, hierarchy)) {
                before.aload(local.slot())
                        .type(CHECKCAST, declared.getInternalName())
                        .astore(local.slot());
            }
            after.load(declared, local.slot()).pop(declared);
        }
        method.instructions.insertBefore(point, before.list);
        method.instructions.insert(point, after.list);
    }

    /** The nulls that stand for objects not yet constructed are no obstacle. */
    private void requireNoOperands(MethodInsnNode call, State state) {
        if (!state.operandsUnder(call).stream().allMatch(NULL::equals)) {
            throw failure(call, """
                    is @Durable, but calls %1$s in the middle of an expression, whose other parts have no names to be \
                    stored under. Make the call first:
                        var value = %1$s(...);
                        total += value;""".formatted(call.name));
        }
    }

    /** The last instruction that runs with an empty stack on every way to the call. */
    private AbstractInsnNode startOf(
            MethodInsnNode call, Map<AbstractInsnNode, State> states, ControlFlow flow, Set<MethodInsnNode> calls) {
        int end = method.instructions.indexOf(call);
        for (AbstractInsnNode insn = call.getPrevious(); !calls.contains(insn); insn = insn.getPrevious()) {
            State state = states.get(insn);
            if (insn.getOpcode() == NEW && state != null && state.stack().isEmpty()) {
                break; // Stack map frames know the object by this very place, so nothing can go before it.
            }
            if (state != null
                    && state.stack().isEmpty()
                    && flow.isEnteredOnlyAt(method.instructions.indexOf(insn), end)) {
                return insn;
            }
        }
        throw failure(
                call, "is @Durable, but does too much to work out which Run to call. Put that in a variable first");
    }

    private WeaveException failure(AbstractInsnNode where, String problem) {
        String name = (method.access & ACC_SYNTHETIC) != 0 ? "A lambda in " : "";
        String message =
                name + owner.name.replace('/', '.') + (name.isEmpty() ? "." + method.name : "") + " " + problem;
        return new WeaveException(message, Math.max(0, Instructions.line(where)), null);
    }
}
