package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A run of instructions under construction. */
final class Emit {
    final InsnList list = new InsnList();

    Emit add(AbstractInsnNode insn) {
        list.add(insn);
        return this;
    }

    Emit add(Emit more) {
        list.add(more.list);
        return this;
    }

    Emit op(int opcode) {
        return add(new InsnNode(opcode));
    }

    Emit type(int opcode, String internalName) {
        return add(new TypeInsnNode(opcode, internalName));
    }

    Emit jump(int opcode, LabelNode target) {
        return add(new JumpInsnNode(opcode, target));
    }

    Emit constant(Object value) {
        return add(new LdcInsnNode(value));
    }

    Emit push(int value) {
        if (value >= -1 && value <= 5) {
            return op(ICONST_0 + value);
        }
        return value == (short) value ? add(new IntInsnNode(SIPUSH, value)) : constant(value);
    }

    Emit aload(int slot) {
        return add(new VarInsnNode(ALOAD, slot));
    }

    Emit astore(int slot) {
        return add(new VarInsnNode(ASTORE, slot));
    }

    Emit load(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(ILOAD), slot));
    }

    Emit store(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(ISTORE), slot));
    }

    /** Pushes consecutive locals, from {@code firstSlot} on. */
    Emit loadAll(List<Type> types, int firstSlot) {
        int slot = firstSlot;
        for (Type type : types) {
            load(type, slot);
            slot += type.getSize();
        }
        return this;
    }

    /** The reverse of {@link #loadAll}. */
    Emit storeAll(List<Type> types, int firstSlot) {
        int slot = firstSlot + Types.size(types);
        for (int i = types.size() - 1; i >= 0; i--) {
            slot -= types.get(i).getSize();
            store(types.get(i), slot);
        }
        return this;
    }

    Emit pop(Type type) {
        return type.getSize() == 0 ? this : op(type.getSize() == 1 ? POP : POP2);
    }

    /** Pushes null or zero; nothing for {@code void}. */
    Emit zero(Type type) {
        return switch (type.getSort()) {
            case Type.VOID -> this;
            case Type.LONG -> op(LCONST_0);
            case Type.FLOAT -> op(FCONST_0);
            case Type.DOUBLE -> op(DCONST_0);
            default -> op(Types.isReference(type) ? ACONST_NULL : ICONST_0);
        };
    }

    Emit returning(Type type) {
        return op(type.getOpcode(IRETURN));
    }

    Emit cast(Type type) {
        return type.equals(Abi.OBJECT_TYPE) ? this : type(CHECKCAST, type.getInternalName());
    }

    /** Widens a primitive to the {@code long} that a frame or strand keeps it as, bit for bit. */
    Emit toBits(Type type) {
        return switch (type.getSort()) {
            case Type.LONG -> this;
            case Type.DOUBLE -> add(Abi.invoke("java/lang/Double", "doubleToRawLongBits", Type.LONG_TYPE, type));
            case Type.FLOAT ->
                add(Abi.invoke("java/lang/Float", "floatToRawIntBits", Type.INT_TYPE, type))
                        .op(I2L);
            default -> op(I2L);
        };
    }

    Emit fromBits(Type type) {
        return switch (type.getSort()) {
            case Type.LONG -> this;
            case Type.DOUBLE -> add(Abi.invoke("java/lang/Double", "longBitsToDouble", type, Type.LONG_TYPE));
            case Type.FLOAT -> op(L2I).add(Abi.invoke("java/lang/Float", "intBitsToFloat", type, Type.INT_TYPE));
            default -> op(L2I);
        };
    }

    /** Replaces the strand on the stack with the result that it was resumed with, or throws its failure. */
    Emit take(Type type) {
        if (type.getSort() == Type.VOID) {
            return add(Abi.onStrand("takeVoid", type));
        }
        return Types.isReference(type)
                ? add(Abi.onStrand("takeObject", Abi.OBJECT_TYPE)).cast(type)
                : add(Abi.onStrand("takeBits", Type.LONG_TYPE)).fromBits(type);
    }

    /** Calls a private method of the class in hand. */
    Emit invokeOwn(ClassNode owner, MethodNode method) {
        int opcode = Types.isStatic(method) ? INVOKESTATIC : INVOKESPECIAL;
        return add(new MethodInsnNode(opcode, owner.name, method.name, method.desc, Types.isInterface(owner)));
    }

    /** Places a jump target. The lists hold verification types, one entry for each value. */
    Emit target(LabelNode label, List<Object> locals, List<Object> stack) {
        return add(label).add(new FrameNode(F_NEW, locals.size(), locals.toArray(), stack.size(), stack.toArray()));
    }

    /** Ends with a {@code nop} if {@code next} has a frame of its own, since no two frames may share an offset. */
    Emit apartFrom(AbstractInsnNode next) {
        for (AbstractInsnNode insn = next; insn != null && insn.getOpcode() < 0; insn = insn.getNext()) {
            if (insn instanceof FrameNode) {
                return op(NOP);
            }
        }
        return this;
    }

    /** Makes these instructions the body of a new synthetic method. */
    MethodNode toMethod(int access, String name, String descriptor) {
        MethodNode method = new MethodNode(access | ACC_SYNTHETIC, name, descriptor, null, null);
        method.instructions = list;
        method.maxLocals = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (Types.isStatic(method) ? 1 : 0);
        return method;
    }
}
