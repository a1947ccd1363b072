package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.machine.FrameLayout.ExtraArgument;
import dev.weft.compiler.weave.machine.FrameLayout.Point;
import dev.weft.compiler.weave.machine.FrameLayout.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Emits the way back into a suspended method. A synthetic {@code resume} method calls the twin with its fixed parameters
 * and its frame; there a switch restores everything else and jumps to just after the call. That code has no line number,
 * so resuming hits no breakpoint. In a large method it follows a {@link LocalTree} from the root, restoring one local at each
 * node, and switches on the point wherever the tree branches.
 */
final class FrameRestorer {
    private final ClassNode owner;
    private final MethodNode twin;
    private final FrameLayout layout;
    private final List<Type> parameters;

    /** {@code parameters} are those of the method as it was written, with any receiver. */
    FrameRestorer(ClassNode owner, MethodNode twin, FrameLayout layout, List<Type> parameters) {
        this.owner = owner;
        this.twin = twin;
        this.layout = layout;
        this.parameters = parameters;
    }

    MethodNode resumeMethod(String suffix, Hierarchy hierarchy) {
        List<Type> all = Types.parameters(owner, twin);
        boolean erased = !all.stream().allMatch(type -> Types.isNameable(type, hierarchy));
        FrameClass frame = layout.frame();
        CodeBuilder code = new CodeBuilder().aload(0).cast(frame.type()).astore(0);
        int slot = 0;
        for (Type type : parameters) {
            Optional<Value> fixed = fixedAt(slot);
            if (fixed.isEmpty()) {
                code.zero(type);
            } else {
                code.aload(0).add(frame.get(type, fixed.get().field()));
                if (!erased && Types.isReference(type)) {
                    code.cast(type);
                }
            }
            slot += type.getSize();
        }
        code.aload(1).aload(0);
        for (ExtraArgument extra : layout.extraArguments()) {
            if (extra.field() >= 0) {
                code.aload(0).add(frame.get(extra.type(), extra.field()));
            } else {
                code.aload(1).aload(0).push(extra.point());
                code.add(Abi.onStrand("peek", Abi.OBJECT_TYPE, Abi.FRAME_TYPE, Type.INT_TYPE));
            }
        }
        Type result = Type.getReturnType(twin.desc);
        if (erased) {
            String descriptor = Types.descriptor(
                    Types.erase(result), all.stream().map(Types::erase).toList());
            List<Object> constants = new ArrayList<>(List.of(Types.isStatic(twin) ? 1 : 0));
            constants.addAll(Abi.relocatable(twin.desc));
            code.add(new InvokeDynamicInsnNode(twin.name, descriptor, Abi.LINK_ERASED_CALL, constants.toArray()));
        } else {
            code.invokeOwn(owner, twin);
        }
        if (result.getSort() == Type.VOID) {
            code.op(ACONST_NULL);
        } else if (!Types.isReference(result)) {
            code.toBits(result).aload(1).add(Abi.returnBits());
        }
        return code.op(ARETURN).toMethod(ACC_PRIVATE | ACC_STATIC, "resume" + suffix, Abi.RESUME_DESCRIPTOR);
    }

    private Optional<Value> fixedAt(int slot) {
        return layout.fixed().stream().filter(value -> value.position() == slot).findFirst();
    }

    /** The switch over the frame's point. {@code afterCalls} are the places where the points go on. */
    CodeBuilder dispatch(List<LabelNode> afterCalls) {
        AddedLocals slots = layout.slots();
        CodeBuilder code = new CodeBuilder()
                .aload(slots.frame())
                .cast(layout.frame().type())
                .astore(slots.frame());
        if (layout.sharesCode()) {
            restoreShared(LocalTree.of(layout.sharedLocals()), afterCalls, code);
            return code;
        }
        if (afterCalls.size() == 1) {
            return code.add(restore(layout.points().get(0), afterCalls.get(0)));
        }
        List<Object> locals = withExtraArguments(
                slots.extend(Types.toVerification(parameters), layout.frame().name()));
        List<LabelNode> cases =
                afterCalls.stream().map(label -> new LabelNode()).toList();
        code.aload(slots.frame()).add(FrameClass.point(GETFIELD)).switchOnIndex(cases);
        for (Point point : layout.points()) {
            code.target(cases.get(point.index()), locals, List.of());
            code.add(restore(point, afterCalls.get(point.index())));
        }
        return code;
    }

    private List<Object> withExtraArguments(List<Object> locals) {
        layout.extraArguments().forEach(extra -> locals.add(extra.type().getInternalName()));
        return locals;
    }

    /** One of the ways on from a node: to a child, or to the end of a point that has all its locals. */
    private record Branch(LabelNode label, List<Integer> points, Runnable emit) {}

    /** Emits all that follows once the locals on the path to {@code node} have been restored. */
    private void restoreShared(LocalTree node, List<LabelNode> afterCalls, CodeBuilder code) {
        List<Branch> branches = new ArrayList<>();
        for (int point : node.points) {
            branches.add(new Branch(
                    new LabelNode(),
                    List.of(point),
                    () -> code.add(restoreStack(layout.points().get(point), afterCalls.get(point)))));
        }
        for (LocalTree child : node.children.values()) {
            branches.add(new Branch(child.label, child.pointsBelow, () -> {
                LocalTree.Local local = child.local();
                code.add(fetch(local.field(), local.asType())).store(local.asType(), local.slot());
                restoreShared(child, afterCalls, code);
            }));
        }
        if (branches.size() == 1) {
            branches.get(0).emit().run();
            return;
        }
        // The branch with the most points is the default, so that a long chain does not list them again at each node.
        branches.sort(Comparator.comparingInt(branch -> branch.points().size()));
        TreeMap<Integer, LabelNode> cases = new TreeMap<>();
        branches.subList(0, branches.size() - 1)
                .forEach(branch -> branch.points().forEach(point -> cases.put(point, branch.label())));
        code.aload(layout.slots().frame()).add(FrameClass.point(GETFIELD));
        code.switchOn(cases, branches.get(branches.size() - 1).label());

        List<LocalTree.Local> restored = new ArrayList<>(node.path);
        layout.fixed()
                .forEach(value -> restored.add(
                        new LocalTree.Local(value.position(), Types.toVerification(value.type()), value.field())));
        List<Object> locals = withExtraArguments(layout.stackMapLocals(restored));
        for (Branch branch : branches) {
            code.target(branch.label(), locals, List.of());
            branch.emit().run();
        }
    }

    private CodeBuilder restore(Point point, LabelNode afterCall) {
        CodeBuilder code = new CodeBuilder();
        for (int slot = 0; slot < point.locals().size(); slot++) {
            Object local = point.locals().get(slot);
            if (!TOP.equals(local) && fixedAt(slot).isEmpty()) {
                // A dead local is not saved, but later stack map frames may still list it.
                Type type = Types.fromVerification(local);
                code.add(fetch(point.local(slot), type)).store(type, slot);
            }
        }
        for (Value value : point.values()) {
            if (value.role() == FrameLayout.Role.SOURCE || value.role() == FrameLayout.Role.COUNT) {
                code.add(fetch(value, value.type())).store(value.type(), value.position());
            }
        }
        return code.add(restoreStack(point, afterCall));
    }

    /** Pushes the pending operands and the result of the call, and jumps to just after the call. */
    private CodeBuilder restoreStack(Point point, LabelNode afterCall) {
        CodeBuilder code = new CodeBuilder();
        for (int i = 0; i < point.operands().size(); i++) {
            code.add(fetch(
                    point.operand(i), Types.fromVerification(point.operands().get(i))));
        }
        return code.add(takeResult(point)).jump(GOTO, afterCall);
    }

    /** A failure is thrown here, under the same handlers as the call, in the same order. */
    private CodeBuilder takeResult(Point point) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        for (TryCatchBlockNode block : point.handlers()) {
            twin.tryCatchBlocks.add(new TryCatchBlockNode(start, end, block.handler, block.type));
        }
        CodeBuilder code = new CodeBuilder().add(start).aload(layout.slots().strand());
        int extra = layout.extraArguments().indexOf(new ExtraArgument(point.result(), -1, point.index()));
        if (extra < 0) {
            code.take(point.result());
        } else {
            code.take(Abi.OBJECT_TYPE).op(POP).aload(layout.slots().firstTemporary() + extra);
        }
        return code.add(end);
    }

    private CodeBuilder fetch(@Nullable Value value, Type type) {
        return fetch(value == null ? LocalTree.NO_FIELD : value.field(), type);
    }

    private CodeBuilder fetch(int field, Type type) {
        if (field == LocalTree.NO_FIELD) {
            return new CodeBuilder().zero(type);
        }
        int extra = layout.extraArguments().indexOf(new ExtraArgument(type, field, -1));
        if (extra >= 0) {
            return new CodeBuilder().aload(layout.slots().firstTemporary() + extra);
        }
        CodeBuilder code = new CodeBuilder()
                .aload(layout.slots().frame())
                .add(layout.frame().get(type, field));
        return Types.isReference(type) ? code.cast(type) : code;
    }
}
