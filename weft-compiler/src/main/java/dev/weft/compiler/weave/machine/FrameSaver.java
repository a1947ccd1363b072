package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.machine.FrameLayout.Point;
import dev.weft.compiler.weave.machine.FrameLayout.Role;
import dev.weft.compiler.weave.machine.FrameLayout.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Emits the way out of a suspending method. The work is done in synthetic methods, so that the user's stays small
 * enough to inline: {@code open} makes the frame if there is none, and a {@code save} for each point fills it in. A
 * large method has no {@code save} methods: its points jump to the code of a {@link SharedSaver}.
 */
final class FrameSaver {

    private final ClassNode owner;
    private final FrameLayout layout;
    private final Type result;
    private final String suffix;
    private final MethodNode open;
    private final @Nullable SharedSaver shared;

    /** Adds {@code open} to the class. {@code source} is the method as it was written. */
    FrameSaver(ClassNode owner, MethodNode source, FrameLayout layout, MethodNode resume, String suffix) {
        this.owner = owner;
        this.layout = layout;
        this.result = Type.getReturnType(source.desc);
        this.suffix = suffix;
        this.open = open(source, resume);
        this.shared = layout.sharesCode() ? new SharedSaver(layout, result) : null;
        owner.methods.add(open);
    }

    /** The code that the points jump to, if any. It belongs in the twin, where nothing falls through into it. */
    CodeBuilder sharedCode() {
        return shared == null ? new CodeBuilder() : shared.code();
    }

    private MethodNode open(MethodNode source, MethodNode resume) {
        List<Type> parameters = new ArrayList<>(List.of(Abi.FRAME_TYPE, Abi.STRAND_TYPE));
        layout.fixed().forEach(value -> parameters.add(Types.erase(value.type())));
        FrameClass frame = layout.frame();
        LabelNode absent = new LabelNode();

        CodeBuilder code = new CodeBuilder()
                .aload(0)
                .jump(IFNULL, absent)
                .aload(0)
                .cast(frame.type())
                .op(ARETURN);
        code.target(absent, Types.toVerification(parameters), List.of());
        code.add(frame.allocate(new CodeBuilder().add(codeConstant(source, resume))));
        int slot = 2;
        for (Value value : layout.fixed()) {
            code.add(frame.put(value.type(), value.field(), new CodeBuilder().load(value.type(), slot)));
            slot += value.type().getSize();
        }
        code.op(DUP).aload(1).op(SWAP).add(Abi.onStrand("push", Type.VOID_TYPE, Abi.FRAME_TYPE));
        return code.op(ARETURN)
                .toMethod(ACC_PRIVATE | ACC_STATIC, "open" + suffix, Types.descriptor(frame.type(), parameters));
    }

    private InvokeDynamicInsnNode codeConstant(MethodNode source, MethodNode resume) {
        List<String> descriptor = Abi.relocatable(source.desc);
        List<Object> constants = new ArrayList<>(List.of(
                Abi.VERSION,
                new Handle(H_INVOKESTATIC, owner.name, resume.name, resume.desc, Types.isInterface(owner)),
                source.name,
                owner.sourceFile == null ? "" : owner.sourceFile,
                layout.clearsDeadReferences() ? layout.references() : 0,
                descriptor.size()));
        constants.addAll(descriptor);
        layout.points().forEach(point -> constants.add(point.describe()));
        return new InvokeDynamicInsnNode(
                resume.name, Type.getMethodDescriptor(Abi.CODE_TYPE), Abi.LINK_CODE, constants.toArray());
    }

    /** Saves the frame and returns a placeholder. The pending operands and the callee's placeholder are on the stack. */
    CodeBuilder saveAndReturn(Point point) {
        List<Type> stack = new ArrayList<>();
        point.operands().forEach(type -> stack.add(Types.erase(Types.fromVerification(type))));
        if (shared != null) {
            return openAndJump(point, stack, shared.entry(point));
        }
        if (point.result().getSize() > 0) {
            stack.add(Types.erase(point.result()));
        }
        List<Value> locals = point.values().stream()
                .filter(value -> value.role() != Role.OPERAND)
                .toList();
        List<Type> parameters = new ArrayList<>(stack);
        locals.forEach(value -> parameters.add(Types.erase(value.type())));
        int frameSlot = Types.size(parameters);
        AddedLocals slots = layout.slots();

        ToIntFunction<Value> slotOf = value -> Types.size(parameters.subList(
                0, value.role() == Role.OPERAND ? value.position() : stack.size() + locals.indexOf(value)));
        String descriptor = Abi.append(Types.descriptor(result, parameters), List.of(Abi.FRAME_TYPE, Abi.STRAND_TYPE));
        MethodNode save = fill(point, slotOf, frameSlot, frameSlot + 1)
                .toMethod(ACC_PRIVATE | ACC_STATIC, "save" + suffix + "$" + point.index(), descriptor);
        owner.methods.add(save);

        CodeBuilder call = new CodeBuilder();
        locals.forEach(value -> call.load(value.type(), value.position()));
        return call.aload(slots.frame())
                .aload(slots.strand())
                .invokeOwn(owner, save)
                .returning(result);
    }

    private CodeBuilder openAndJump(Point point, List<Type> operands, LabelNode sharedCode) {
        AddedLocals slots = layout.slots();
        CodeBuilder code = new CodeBuilder().pop(point.result()).storeAll(operands, slots.firstTemporary());
        code.add(openAt(point, Value::position, slots.frame(), slots.strand()));
        for (Value value : point.values()) {
            if (value.role() == Role.OPERAND) {
                code.add(store(value, slots.firstTemporary() + Types.size(operands.subList(0, value.position()))));
            }
        }
        return code.astore(slots.frame()).jump(GOTO, sharedCode);
    }

    /** Stores the value in a slot in the frame on the stack, which stays there. */
    private CodeBuilder store(Value value, int slot) {
        return layout.frame().update(value.type(), value.field(), new CodeBuilder().load(value.type(), slot));
    }

    /** Pushes the method's frame, made if there is none, with its point set. */
    private CodeBuilder openAt(Point point, ToIntFunction<Value> slotOf, int frameSlot, int strandSlot) {
        CodeBuilder code = new CodeBuilder().aload(frameSlot).aload(strandSlot);
        for (Value parameter : layout.fixed()) {
            Value live = point.local(parameter.position());
            if (live == null) {
                code.zero(parameter.type());
            } else {
                code.load(live.type(), slotOf.applyAsInt(live));
            }
        }
        code.invokeOwn(owner, open);
        if (layout.points().size() > 1) {
            code.op(DUP).push(point.index()).add(FrameClass.point(PUTFIELD));
        }
        return code;
    }

    private CodeBuilder fill(Point point, ToIntFunction<Value> slotOf, int frameSlot, int strandSlot) {
        FrameClass frame = layout.frame();
        CodeBuilder code = openAt(point, slotOf, frameSlot, strandSlot);
        BitSet stale = new BitSet();
        stale.set(0, layout.references());
        for (Value value : point.values()) {
            if (Types.isReference(value.type())) {
                stale.clear(value.field());
            }
            if (!layout.isFixed(value)) {
                code.add(store(value, slotOf.applyAsInt(value)));
            }
        }
        // What an earlier point left behind must not outlive its last use.
        stale.stream()
                .forEach(field -> code.add(frame.update(Abi.OBJECT_TYPE, field, new CodeBuilder().op(ACONST_NULL))));
        return code.op(POP).zero(result).returning(result);
    }
}
