package dev.weft.compiler.weave.machine;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * One of the runtime's frame classes, and the code that uses it.
 *
 * @param moreReferences how many references overflow its fields into an array
 */
record FrameClass(String name, int references, int primitives, int moreReferences, int morePrimitives) {
    private static final String WIDE = Abi.FRAME + "$Wide";
    private static final List<FrameClass> BY_SIZE = List.of(
            new FrameClass(Abi.FRAME, 0, 0, 0, 0),
            new FrameClass(Abi.FRAME + "$R2", 2, 0, 0, 0),
            new FrameClass(Abi.FRAME + "$R2P1", 2, 1, 0, 0),
            new FrameClass(Abi.FRAME + "$R4P2", 4, 2, 0, 0),
            new FrameClass(Abi.FRAME + "$R6P3", 6, 3, 0, 0),
            new FrameClass(Abi.FRAME + "$R10P6", 10, 6, 0, 0));

    static FrameClass holding(int references, int primitives) {
        FrameClass largest = BY_SIZE.get(BY_SIZE.size() - 1);
        return BY_SIZE.stream()
                .filter(each -> each.references >= references && each.primitives >= primitives)
                .findFirst()
                .orElse(new FrameClass(
                        WIDE,
                        largest.references,
                        largest.primitives,
                        Math.max(0, references - largest.references),
                        Math.max(0, primitives - largest.primitives)));
    }

    Type type() {
        return Type.getObjectType(name);
    }

    /** Pushes a new frame; {@code code} pushes the method's {@code Code}. */
    CodeBuilder allocate(CodeBuilder code) {
        CodeBuilder emit = new CodeBuilder().type(NEW, name).op(DUP).add(code);
        String parameters = Abi.CODE_TYPE.getDescriptor();
        if (name.equals(WIDE)) {
            emit.push(moreReferences).push(morePrimitives);
            parameters += "II";
        }
        return emit.add(new MethodInsnNode(INVOKESPECIAL, name, "<init>", "(" + parameters + ")V"));
    }

    /** Replaces the frame on the stack with one of its values. A reference is not cast. */
    CodeBuilder get(Type type, int field) {
        CodeBuilder emit = new CodeBuilder();
        if (isInArray(type, field)) {
            element(emit, type, field).op(Types.isReference(type) ? AALOAD : LALOAD);
        } else {
            emit.add(field(GETFIELD, type, field));
        }
        return Types.isReference(type) ? emit : emit.fromBits(type);
    }

    /** Stores what {@code value} pushes in the frame on the stack, which stays there. */
    CodeBuilder put(Type type, int field, CodeBuilder value) {
        CodeBuilder emit = new CodeBuilder().op(DUP);
        CodeBuilder stored = Types.isReference(type) ? value : value.toBits(type);
        return isInArray(type, field)
                ? element(emit, type, field).add(stored).op(Types.isReference(type) ? AASTORE : LASTORE)
                : emit.add(stored).add(field(PUTFIELD, type, field));
    }

    /** Like {@link #put}, for a frame that may hold the value already. */
    CodeBuilder update(Type type, int field, CodeBuilder value) {
        if (!Types.isReference(type) || isInArray(type, field)) {
            return put(type, field, value);
        }
        return new CodeBuilder()
                .op(DUP)
                .add(value)
                .add(new MethodInsnNode(INVOKEVIRTUAL, name, "r" + field, "(Ljava/lang/Object;)V"));
    }

    static FieldInsnNode point(int opcode) {
        return new FieldInsnNode(opcode, Abi.FRAME, "point", "I");
    }

    private boolean isInArray(Type type, int field) {
        return field >= (Types.isReference(type) ? references : primitives);
    }

    private CodeBuilder element(CodeBuilder emit, Type type, int field) {
        return Types.isReference(type)
                ? emit.add(new FieldInsnNode(GETFIELD, WIDE, "references", "[Ljava/lang/Object;"))
                        .push(field - references)
                : emit.add(new FieldInsnNode(GETFIELD, WIDE, "primitives", "[J"))
                        .push(field - primitives);
    }

    private FieldInsnNode field(int opcode, Type type, int field) {
        return Types.isReference(type)
                ? new FieldInsnNode(opcode, name, "r" + field, "Ljava/lang/Object;")
                : new FieldInsnNode(opcode, name, "p" + field, "J");
    }
}
