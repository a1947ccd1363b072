package dev.weft.compiler.weave.code;

import static org.objectweb.asm.Opcodes.*;

import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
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
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A run of instructions under construction. */
public final class CodeBuilder {
    public final InsnList list = new InsnList();

    public CodeBuilder add(AbstractInsnNode insn) {
        list.add(insn);
        return this;
    }

    public CodeBuilder add(CodeBuilder more) {
        list.add(more.list);
        return this;
    }

    public CodeBuilder op(int opcode) {
        return add(new InsnNode(opcode));
    }

    public CodeBuilder type(int opcode, String internalName) {
        return add(new TypeInsnNode(opcode, internalName));
    }

    public CodeBuilder jump(int opcode, LabelNode target) {
        return add(new JumpInsnNode(opcode, target));
    }

    public CodeBuilder constant(Object value) {
        return add(new LdcInsnNode(value));
    }

    public CodeBuilder push(int value) {
        if (value >= -1 && value <= 5) {
            return op(ICONST_0 + value);
        }
        if (value == (byte) value) {
            return add(new IntInsnNode(BIPUSH, value));
        }
        return value == (short) value ? add(new IntInsnNode(SIPUSH, value)) : constant(value);
    }

    public CodeBuilder aload(int slot) {
        return add(new VarInsnNode(ALOAD, slot));
    }

    public CodeBuilder astore(int slot) {
        return add(new VarInsnNode(ASTORE, slot));
    }

    public CodeBuilder load(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(ILOAD), slot));
    }

    public CodeBuilder store(Type type, int slot) {
        return add(new VarInsnNode(type.getOpcode(ISTORE), slot));
    }

    /** Pushes consecutive locals, from {@code firstSlot} on. */
    public CodeBuilder loadAll(List<Type> types, int firstSlot) {
        int slot = firstSlot;
        for (Type type : types) {
            load(type, slot);
            slot += type.getSize();
        }
        return this;
    }

    /** The reverse of {@link #loadAll}. */
    public CodeBuilder storeAll(List<Type> types, int firstSlot) {
        int slot = firstSlot + Types.size(types);
        for (int i = types.size() - 1; i >= 0; i--) {
            slot -= types.get(i).getSize();
            store(types.get(i), slot);
        }
        return this;
    }

    /** Pushes a new instance of a runtime class whose constructor checks the version of the ABI. */
    public CodeBuilder newChecked(String internalName) {
        type(NEW, internalName).op(DUP).push(Abi.VERSION);
        return add(new MethodInsnNode(INVOKESPECIAL, internalName, "<init>", "(I)V"));
    }

    /** Jumps to the case whose index is on the stack. */
    public CodeBuilder switchOnIndex(List<LabelNode> cases) {
        int last = cases.size() - 1;
        return add(new TableSwitchInsnNode(
                0, last - 1, cases.get(last), cases.subList(0, last).toArray(LabelNode[]::new)));
    }

    /** Jumps to the case for the number on the stack, by the shortest instruction that can. */
    public CodeBuilder switchOn(SortedMap<Integer, LabelNode> cases, LabelNode otherwise) {
        int first = cases.firstKey();
        int last = cases.lastKey();
        if (first == last) {
            return push(first)
                    .jump(IF_ICMPNE, otherwise)
                    .jump(GOTO, cases.values().iterator().next());
        }
        if (last - first < 2 * cases.size()) {
            LabelNode[] labels = IntStream.rangeClosed(first, last)
                    .mapToObj(key -> cases.getOrDefault(key, otherwise))
                    .toArray(LabelNode[]::new);
            return add(new TableSwitchInsnNode(first, last, otherwise, labels));
        }
        int[] keys = cases.keySet().stream().mapToInt(Integer::intValue).toArray();
        return add(new LookupSwitchInsnNode(otherwise, keys, cases.values().toArray(LabelNode[]::new)));
    }

    public CodeBuilder pop(Type type) {
        return type.getSize() == 0 ? this : op(type.getSize() == 1 ? POP : POP2);
    }

    /** Pushes null or zero; nothing for {@code void}. */
    public CodeBuilder zero(Type type) {
        return switch (type.getSort()) {
            case Type.VOID -> this;
            case Type.LONG -> op(LCONST_0);
            case Type.FLOAT -> op(FCONST_0);
            case Type.DOUBLE -> op(DCONST_0);
            default -> op(Types.isReference(type) ? ACONST_NULL : ICONST_0);
        };
    }

    public CodeBuilder returning(Type type) {
        return op(type.getOpcode(IRETURN));
    }

    public CodeBuilder cast(Type type) {
        return type.equals(Abi.OBJECT_TYPE) ? this : type(CHECKCAST, type.getInternalName());
    }

    /** Widens a primitive to the {@code long} that a frame or strand keeps it as, bit for bit. */
    public CodeBuilder toBits(Type type) {
        return switch (type.getSort()) {
            case Type.LONG -> this;
            case Type.DOUBLE -> add(Abi.invoke("java/lang/Double", "doubleToRawLongBits", Type.LONG_TYPE, type));
            case Type.FLOAT ->
                add(Abi.invoke("java/lang/Float", "floatToRawIntBits", Type.INT_TYPE, type))
                        .op(I2L);
            default -> op(I2L);
        };
    }

    public CodeBuilder fromBits(Type type) {
        return switch (type.getSort()) {
            case Type.LONG -> this;
            case Type.DOUBLE -> add(Abi.invoke("java/lang/Double", "longBitsToDouble", type, Type.LONG_TYPE));
            case Type.FLOAT -> op(L2I).add(Abi.invoke("java/lang/Float", "intBitsToFloat", type, Type.INT_TYPE));
            default -> op(L2I);
        };
    }

    /** Replaces the strand on the stack with the result that it was resumed with, or throws its failure. */
    public CodeBuilder take(Type type) {
        if (type.getSort() == Type.VOID) {
            return add(Abi.onStrand("takeVoid", type));
        }
        return Types.isReference(type)
                ? add(Abi.onStrand("takeObject", Abi.OBJECT_TYPE)).cast(type)
                : add(Abi.onStrand("takeBits", Type.LONG_TYPE)).fromBits(type);
    }

    /** Calls a private method of the class in hand. */
    public CodeBuilder invokeOwn(ClassNode owner, MethodNode method) {
        int opcode = Types.isStatic(method) ? INVOKESTATIC : INVOKESPECIAL;
        return add(new MethodInsnNode(opcode, owner.name, method.name, method.desc, Types.isInterface(owner)));
    }

    /** Places a jump target. The lists hold verification types, one entry for each value. */
    public CodeBuilder target(LabelNode label, List<Object> locals, List<Object> stack) {
        return add(label).add(new FrameNode(F_NEW, locals.size(), locals.toArray(), stack.size(), stack.toArray()));
    }

    /** Ends with a {@code nop} if {@code next} has a frame of its own, since no two frames may share an offset. */
    public CodeBuilder apartFrom(AbstractInsnNode next) {
        for (AbstractInsnNode insn = next; insn != null && insn.getOpcode() < 0; insn = insn.getNext()) {
            if (insn instanceof FrameNode) {
                return op(NOP);
            }
        }
        return this;
    }

    /** Makes these instructions the body of a new synthetic method. */
    public MethodNode toMethod(int access, String name, String descriptor) {
        MethodNode method = new MethodNode(access | ACC_SYNTHETIC, name, descriptor, null, null);
        method.instructions = list;
        method.maxLocals = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - (Types.isStatic(method) ? 1 : 0);
        return method;
    }
}
